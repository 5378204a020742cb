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
        max(period_count) as period_count,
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
),

z_scores as (
    select
        observations.population_id,
        4 * observations.denominator::hugeint as weight,
        sqrt(weight) * (
            {{ arcsine('observations.raw_rate') }} - {{ arcsine('described.pooled_rate') }}
        ) as z_score
    from observations
    inner join described on observations.population_id = described.population_id
),

trims as (
    select
        population_id,
        quantile_cont(z_score, [0.1, 0.9]) as ends
    from z_scores
    group by population_id
),

-- Spiegelhalter's overdispersion, from z-scores winsorised by a tenth at each end. The sums are
-- exact, so that their last digits do not depend on the order of the rows.
dispersions as (
    select
        z_scores.population_id,
        sum(
            (least(greatest(z_scores.z_score, trims.ends[1]), trims.ends[2]) ** 2)::decimal(38, 14)
        )::double / count(*) as dispersion,
        greatest(0, count(*) * dispersion - (count(*) - 1))
        / (sum(z_scores.weight) - sum(z_scores.weight * z_scores.weight) / sum(z_scores.weight))
            as tau_squared
    from z_scores
    inner join trims on z_scores.population_id = trims.population_id
    group by z_scores.population_id
    having count(*) > 1
),

periods as (
    select
        population_id,
        measure_id,
        peer_group,
        coalesce(period_start, period_end) as first_day,
        coalesce(period_end, period_start) as last_day
    from described
),

-- The latest period that ends before this one starts. Of several, the nearest in length.
previous_periods as (
    select
        periods.population_id,
        arg_min(earlier.population_id, [
            periods.first_day - earlier.last_day,
            abs((periods.last_day - periods.first_day) - (earlier.last_day - earlier.first_day)),
            earlier.first_day - periods.first_day,
            length(earlier.population_id)
        ]) as previous_population_id
    from periods
    inner join periods as earlier
        on
            periods.measure_id = earlier.measure_id
            and periods.peer_group = earlier.peer_group
            and periods.first_day > earlier.last_day
    group by periods.population_id
)

select
    described.population_id,
    described.measure_id,
    described.period_start,
    described.period_end,
    described.peer_group,
    described.direction,
    described.period_count,
    previous_periods.previous_population_id,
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
    dispersions.dispersion,
    dispersions.tau_squared,
    fits.model,
    fits.mu,
    fits.sigma,
    fits.reliable_denominator,
    fits.status
from described
inner join fits on described.population_id = fits.population_id
left join unresolved on described.population_id = unresolved.population_id
left join dispersions on described.population_id = dispersions.population_id
left join previous_periods on described.population_id = previous_periods.population_id
order by described.population_id
