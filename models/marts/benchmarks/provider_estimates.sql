with populations as (
    select * from {{ ref('populations') }}
),

observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

modelled as (
    {{ benchmark_fit('estimates') }}
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    observations.provider_id,
    observations.numerator,
    observations.denominator,
    observations.raw_rate,
    modelled.posterior_mean,
    modelled.posterior_sd,
    modelled.posterior_lower,
    modelled.posterior_upper,
    modelled.histogram_estimate,
    if({{ is_too_coarse(90) }}, null, modelled.expected_rank) as expected_rank,
    if({{ is_too_coarse(90) }}, null, modelled.rank_lower) as rank_lower,
    if({{ is_too_coarse(90) }}, null, modelled.rank_upper) as rank_upper,
    modelled.reliability,
    modelled.is_implausible,
    case
        when populations.status != 'ok' then populations.status
        when {{ is_too_coarse(90) }} then 'too_coarse'
        else 'ok'
    end as status
from observations
inner join populations on observations.population_id = populations.population_id
left join modelled
    on
        observations.population_id = modelled.population_id
        and observations.provider_id = modelled.provider_id
order by populations.population_id, observations.provider_id
