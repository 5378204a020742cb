with verdicts as (
    select
        * exclude (verdicts),
        unnest(verdicts, recursive := true)  -- noqa: AL03
    from {{ ref('int_surgical__benchmarks') }}
)

select
    outcome_id,
    period,
    percentile,
    method,
    provider_id,
    estimate,
    benchmark,
    meets_benchmark,
    meeting_probability
from verdicts
order by outcome_id, period, percentile, method, provider_id
