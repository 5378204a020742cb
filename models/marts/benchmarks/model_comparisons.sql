with populations as (
    select * from {{ ref('populations') }}
),

comparisons as (
    {{ benchmark_fit('comparisons') }}
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    comparisons.percentile,
    comparisons.method,
    comparisons.model,
    comparisons.is_chosen,
    comparisons.provider_count,
    comparisons.failed_checks,
    comparisons.benchmark,
    comparisons.benchmark_lower,
    comparisons.benchmark_upper,
    {%- set is_coarse = is_too_coarse('comparisons.percentile') %}
    if({{ is_coarse }}, null, comparisons.meeting_count) as meeting_count,
    if({{ is_coarse }}, null, comparisons.changed_count) as changed_count,
    if(comparisons.status = 'ok' and {{ is_coarse }}, 'too_coarse', comparisons.status) as status
from comparisons
inner join populations on comparisons.population_id = populations.population_id
order by populations.population_id, comparisons.percentile, comparisons.method, comparisons.model
