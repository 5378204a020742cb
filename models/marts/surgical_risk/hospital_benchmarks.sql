select
    outcome_id,
    period,
    percentile,
    method,
    benchmark,
    provider_count,
    status
from {{ ref('int_surgical__benchmarks') }}
order by outcome_id, period, percentile, method
