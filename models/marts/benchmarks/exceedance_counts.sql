with populations as (
    select * from {{ ref('populations') }}
),

exceedances as (
    select * from {{ ref('provider_exceedances') }}
),

tallies as (
    select
        population_id,
        percentile,
        estimator,
        benchmark_count,
        status,
        histogram(met_count) as providers_by_met_count
    from exceedances
    group by all
),

-- Every count from 0 to 6 gets a row, even one that no provider has.
counted as (
    select
        tallies.*,
        possible.met_count,
        if(
            tallies.status = 'ok',
            coalesce(tallies.providers_by_met_count[possible.met_count], 0),
            null
        )::bigint as provider_count
    from tallies
    cross join generate_series(0, {{ benchmark_methods() | length }}) as possible (met_count)
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    counted.percentile,
    counted.estimator,
    counted.met_count,
    counted.provider_count,
    counted.provider_count / populations.provider_count as provider_rate,
    counted.benchmark_count,
    counted.status
from counted
inner join populations on counted.population_id = populations.population_id
order by populations.population_id, counted.percentile, counted.estimator, counted.met_count
