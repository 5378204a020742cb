with populations as (
    select * from {{ ref('populations') }}
),

observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

estimates as (
    select * from {{ ref('provider_estimates') }}
),

results as (
    select
        observations.*,
        estimates.posterior_mean,
        estimates.posterior_sd,
        estimates.status,
        {{ wilson_margin('observations.lowest_rate', 'observations.denominator', -1) }} as fall,
        {{ wilson_margin('observations.highest_rate', 'observations.denominator', 1) }} as rise
    from observations
    inner join estimates
        on
            observations.population_id = estimates.population_id
            and observations.provider_id = estimates.provider_id
    where observations.measure_id in (
        select populations.measure_id from populations
        where populations.previous_population_id is not null
    )
),

-- Newcombe's interval for a difference of rates, at the extremes that rounded percents allow.
changes as (
    select
        results.*,
        earlier.population_id as previous_population_id,
        earlier.raw_rate as previous_raw_rate,
        results.lowest_rate - earlier.highest_rate - sqrt(results.fall ** 2 + earlier.rise ** 2)
            as raw_change_lower,
        results.highest_rate - earlier.lowest_rate + sqrt(results.rise ** 2 + earlier.fall ** 2)
            as raw_change_upper,
        results.posterior_mean - earlier.posterior_mean as posterior_change,
        {{ z_95() }} * sqrt(results.posterior_sd ** 2 + earlier.posterior_sd ** 2) as margin,
        case
            when results.posterior_mean is null then results.status
            when earlier.posterior_mean is null then earlier.status
            else 'ok'
        end as change_status
    from results
    inner join populations on results.population_id = populations.population_id
    inner join results as earlier
        on
            populations.previous_population_id = earlier.population_id
            and results.provider_id = earlier.provider_id
)

select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    provider_id,
    previous_population_id,
    raw_rate,
    previous_raw_rate,
    raw_rate - previous_raw_rate as raw_change,
    raw_change_lower,
    raw_change_upper,
    {{ trend('raw_change_lower', 'raw_change_upper') }} as trend,
    posterior_change,
    posterior_change - margin as posterior_change_lower,
    posterior_change + margin as posterior_change_upper,
    change_status as status
from changes
order by population_id, provider_id
