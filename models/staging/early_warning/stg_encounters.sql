select
    encounter_id,
    patient_id,
    {{ epoch_ms('admitted_at') }} as admitted_ms,
    {{ epoch_ms('discharged_at') }} as discharged_ms,
    attributes
from {{ feed('encounters') }}
