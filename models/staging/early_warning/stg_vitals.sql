select
    encounter_id,
    {{ epoch_ms('observed_at') }} as observed_ms,
    respiratory_rate,
    spo2,
    cast(on_oxygen as smallint) as on_oxygen,
    spo2_scale,
    systolic_bp,
    heart_rate,
    coalesce(temperature_c, (temperature_f - 32) / 1.8) as temperature_c,
    {{ consciousness_rank('consciousness') }} as consciousness,
    gcs,
    gcs_eye,
    gcs_verbal,
    gcs_motor
from {{ feed('vitals') }}
