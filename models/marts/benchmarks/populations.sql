with observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

fits as (
    select * from {{ ref('int_benchmarks__fits') }}
),

described as (
    select
        population_id,
        measure_id,
        period_start,
        period_end,
        peer_group,
        direction,
        count(*) as provider_count,
        sum(denominator)::bigint as patient_count,
        sum(numerator) / sum(denominator) as pooled_rate,
        avg(raw_rate order by raw_rate) as mean_rate,
        quantile_cont(raw_rate, [0.1, 0.5, 0.9]) as rates,
        quantile_cont(denominator, [0.1, 0.5, 0.9]) as denominators,
        if(direction = 'higher', max(percent), min(percent)) as best_percent
    from observations
    group by population_id, measure_id, period_start, period_end, peer_group, direction
),

-- Several providers share the best percent, and for most of them it leaves the numerator open.
unresolved as (
    select
        observations.population_id,
        count(*) as unresolved_count
    from observations
    inner join described
        on
            observations.population_id = described.population_id
            and observations.percent = described.best_percent
    group by observations.population_id
    having
        count(*) > 1
        and 2 * count_if(observations.successes_lower < observations.successes_upper) > count(*)
)

select
    described.population_id,
    described.measure_id,
    described.period_start,
    described.period_end,
    described.peer_group,
    described.direction,
    described.provider_count,
    described.patient_count,
    described.pooled_rate,
    described.mean_rate,
    described.rates[1] as p10_rate,
    described.rates[2] as p50_rate,
    described.rates[3] as p90_rate,
    described.patient_count / described.provider_count as mean_denominator,
    described.denominators[1] as p10_denominator,
    described.denominators[2] as p50_denominator,
    described.denominators[3] as p90_denominator,
    coalesce(unresolved.unresolved_count, 0) as unresolved_count,
    fits.mu,
    fits.sigma,
    fits.status
from described
inner join fits on described.population_id = fits.population_id
left join unresolved on described.population_id = unresolved.population_id
order by described.population_id
