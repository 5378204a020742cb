with populations as (
    select * from {{ ref('populations') }}
),

observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

fits as (
    select * from {{ ref('int_benchmarks__fits') }}
),

estimates as (
    select
        population_id,
        unnest(fits.estimates, recursive := true)
    from fits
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
    estimates.posterior_mean,
    estimates.posterior_lower,
    estimates.posterior_upper,
    estimates.histogram_estimate,
    if({{ is_too_coarse(90) }}, null, estimates.expected_rank) as expected_rank,
    case
        when populations.status != 'ok' then populations.status
        when {{ is_too_coarse(90) }} then 'too_coarse'
        else 'ok'
    end as status
from observations
inner join populations on observations.population_id = populations.population_id
left join estimates
    on
        observations.population_id = estimates.population_id
        and observations.provider_id = estimates.provider_id
order by populations.population_id, observations.provider_id
