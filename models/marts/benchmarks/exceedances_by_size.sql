with populations as (
    select * from {{ ref('populations') }}
),

estimates as (
    select * from {{ ref('provider_estimates') }}
),

exceedances as (
    select * from {{ ref('provider_exceedances') }}
),

-- Providers of one size share a quartile, so a quartile can be empty.
sizes as (
    select
        population_id,
        provider_id,
        denominator,
        1 + 4 * (rank() over (partition by population_id order by denominator) - 1)
        // count(*) over (partition by population_id) as size_quartile
    from estimates
),

-- Decimals make the sum exact, so that its last digits do not depend on the order of the rows.
tallies as (
    select
        exceedances.population_id,
        exceedances.percentile,
        exceedances.estimator,
        exceedances.status,
        sizes.size_quartile,
        min(sizes.denominator) as min_denominator,
        max(sizes.denominator) as max_denominator,
        count(*) as provider_count,
        sum(exceedances.hist_probability::decimal(18, 12))::double as expected_count,
        [
            {%- for method in benchmark_methods() %}
                sum(exceedances.meets_{{ method }}){{ ',' if not loop.last }}
            {%- endfor %}
        ] as meeting_counts
    from exceedances
    inner join sizes
        on
            exceedances.population_id = sizes.population_id
            and exceedances.provider_id = sizes.provider_id
    group by all
),

by_method as (
    select
        *,
        unnest({{ benchmark_methods() }}) as method,
        unnest(meeting_counts)::bigint as meeting_count
    from tallies
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    by_method.percentile,
    by_method.estimator,
    by_method.method,
    by_method.size_quartile,
    by_method.min_denominator,
    by_method.max_denominator,
    by_method.provider_count,
    by_method.meeting_count,
    by_method.meeting_count / by_method.provider_count as meeting_rate,
    by_method.expected_count / by_method.provider_count as true_top_rate,
    if(
        by_method.status = 'ok' and by_method.meeting_count is null,
        'no_benchmark',
        by_method.status
    ) as status
from by_method
inner join populations on by_method.population_id = populations.population_id
order by all
