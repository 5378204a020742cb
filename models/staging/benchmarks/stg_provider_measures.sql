select
    provider_id,
    measure_id,
    period_start,
    period_end,
    numerator,
    percent,
    denominator
from {{ feed('provider_measures') }}
