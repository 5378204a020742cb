with populations as (
    select * from {{ ref('populations') }}
),

benchmarks as (
    select * from {{ ref('provider_benchmarks') }}
),

direct_methods as (
    select * from {{ ref('int_benchmarks__direct_methods') }}
),

results as (
    select
        benchmarks.*,
        coalesce(
            {{ z_95() }} * benchmarks.benchmark_sd, benchmarks.benchmark - direct_methods.luck_lower
        ) as fall,
        coalesce(
            {{ z_95() }} * benchmarks.benchmark_sd, direct_methods.luck_upper - benchmarks.benchmark
        ) as rise
    from benchmarks
    left join direct_methods
        on
            benchmarks.population_id = direct_methods.population_id
            and benchmarks.percentile = direct_methods.percentile
            and benchmarks.method = direct_methods.method
),

changes as (
    select
        results.*,
        populations.direction,
        populations.previous_population_id,
        earlier.benchmark as previous_benchmark,
        results.benchmark - earlier.benchmark as benchmark_change,
        benchmark_change - sqrt(results.fall ** 2 + earlier.rise ** 2) as benchmark_change_lower,
        benchmark_change + sqrt(results.rise ** 2 + earlier.fall ** 2) as benchmark_change_upper,
        earlier.status as previous_status
    from results
    inner join populations on results.population_id = populations.population_id
    inner join results as earlier
        on
            populations.previous_population_id = earlier.population_id
            and results.percentile = earlier.percentile
            and results.method = earlier.method
)

select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    percentile,
    method,
    previous_population_id,
    benchmark,
    previous_benchmark,
    benchmark_change,
    benchmark_change_lower,
    benchmark_change_upper,
    {{ trend('benchmark_change_lower', 'benchmark_change_upper') }} as trend,
    case
        when status != 'ok' then status
        when previous_status != 'ok' then previous_status
        when benchmark_change_lower is null then 'too_few_providers'
        else 'ok'
    end as status
from changes
order by population_id, percentile, method
