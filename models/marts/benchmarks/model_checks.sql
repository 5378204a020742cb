with populations as (
    select * from {{ ref('populations') }}
),

checks as (
    {{ benchmark_fit('checks') }}
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    checks.statistic,
    checks.observed,
    checks.expected,
    checks.expected_lower,
    checks.expected_upper,
    checks.p_value,
    checks.is_failed
from checks
inner join populations on checks.population_id = populations.population_id
order by populations.population_id, checks.statistic
