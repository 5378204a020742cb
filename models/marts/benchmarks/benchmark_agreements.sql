with benchmarks as (
    select * from {{ ref('provider_benchmarks') }}
),

exceedances as (
    select * from {{ ref('provider_exceedances') }}
),

-- Providers fall into a handful of patterns of verdicts, so the pairs are formed from those.
tallies as (
    select
        population_id,
        percentile,
        estimator,
        status,
        {%- for method in benchmark_methods() %}
            meets_{{ method }},
        {%- endfor %}
        count(*) as provider_count
    from exceedances
    group by all
),

patterns as (
    select
        *,
        map({{ benchmark_methods() }}, [
            {%- for method in benchmark_methods() %}
                meets_{{ method }}{{ ',' if not loop.last }}
            {%- endfor %}
        ]) as verdicts
    from tallies
),

pairs as (
    select
        benchmarks.population_id,
        benchmarks.measure_id,
        benchmarks.period_start,
        benchmarks.period_end,
        benchmarks.peer_group,
        benchmarks.percentile,
        patterns.estimator,
        benchmarks.method,
        other_benchmarks.method as other_method,
        patterns.provider_count,
        patterns.verdicts[benchmarks.method]
        = patterns.verdicts[other_benchmarks.method] as is_agreed,
        case
            when patterns.status != 'ok' then patterns.status
            when benchmarks.status != 'ok' then benchmarks.status
            else other_benchmarks.status
        end as status
    from benchmarks
    inner join benchmarks as other_benchmarks
        on
            benchmarks.population_id = other_benchmarks.population_id
            and benchmarks.percentile = other_benchmarks.percentile
            and benchmarks.method != other_benchmarks.method
    inner join patterns
        on
            benchmarks.population_id = patterns.population_id
            and benchmarks.percentile = patterns.percentile
)

select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    percentile,
    estimator,
    method,
    other_method,
    sum(provider_count * is_agreed::int)::bigint as agreement_count,
    agreement_count / sum(provider_count) as agreement_rate,
    status
from pairs
group by all
order by population_id, percentile, estimator, method, other_method
