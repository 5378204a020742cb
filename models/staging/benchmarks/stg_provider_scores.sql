select
    provider_id,
    measure_id,
    period_start,
    period_end,
    performance,
    baseline,
    threshold,
    benchmark
from {{ feed('provider_scores') }}
