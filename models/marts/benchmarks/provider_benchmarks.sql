with populations as (
    select * from {{ ref('populations') }}
),

direct_methods as (
    select * from {{ ref('int_benchmarks__direct_methods') }}
),

modelled as (
    {{ benchmark_fit('benchmarks') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

percentiles as (
    select unnest(benchmark_percentiles) as percentile from settings
),

methods as (
    select
        unnest({{ benchmark_methods() }}) as method,
        method in ('pm', 'hist') as is_modelled
),

results as (
    select * from direct_methods
    union all by name
    select * from modelled
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    percentiles.percentile,
    methods.method,
    results.benchmark,
    results.benchmark_lower,
    results.benchmark_upper,
    results.benchmark_sd,
    if(
        methods.is_modelled, populations.provider_count, coalesce(results.provider_count, 0)
    ) as provider_count,
    case
        when results.benchmark is not null then 'ok'
        when not methods.is_modelled then 'no_denominator_of_10'
        when populations.status != 'ok' then populations.status
        else 'too_few_providers'
    end as status
from populations
cross join percentiles
cross join methods
left join results
    on
        populations.population_id = results.population_id
        and percentiles.percentile = results.percentile
        and methods.method = results.method
order by populations.population_id, percentiles.percentile, methods.method
