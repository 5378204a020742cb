select
    encounter_id,
    {{ epoch_ms('observed_at') }} as observed_ms,
    score_id,
    score
from {{ feed('external_scores') }}
