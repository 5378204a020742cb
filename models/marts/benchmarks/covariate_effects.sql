with populations as (
    select * from {{ ref('populations') }}
),

effects as (
    {{ benchmark_fit('effects') }}
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    effects.term,
    effects.slope,
    effects.slope_lower,
    effects.slope_upper
from effects
inner join populations on effects.population_id = populations.population_id
order by populations.population_id, effects.term
