with populations as (
    select * from {{ ref('populations') }}
),

estimators as (
    select * from {{ ref('int_benchmarks__estimators') }}
),

benchmarks as (
    select * from {{ ref('provider_benchmarks') }}
),

chances as (
    {{ benchmark_fit('chances') }}
),

side_by_side as (
    select
        population_id,
        percentile,
        {%- for method in benchmark_methods() %}
            max(benchmark) filter (where method = '{{ method }}') as {{ method }}_benchmark,
        {%- endfor %}
        count(benchmark) as benchmark_count
    from benchmarks
    group by population_id, percentile
),

compared as (
    select
        side_by_side.*,
        populations.measure_id,
        populations.period_start,
        populations.period_end,
        populations.peer_group,
        estimators.provider_id,
        estimators.estimator,
        estimators.estimate,
        chances.pm_probability,
        chances.hist_probability,
        {{ is_too_coarse('side_by_side.percentile') }} as is_too_coarse,
        case
            when estimators.estimator = 'raw' then 'ok'
            when populations.status != 'ok' then populations.status
            when is_too_coarse then 'too_coarse'
            else 'ok'
        end as status,
        if(populations.direction = 'higher', 1, -1) as better
    from estimators
    inner join populations on estimators.population_id = populations.population_id
    inner join side_by_side on estimators.population_id = side_by_side.population_id
    left join chances
        on
            estimators.population_id = chances.population_id
            and estimators.provider_id = chances.provider_id
            and side_by_side.percentile = chances.percentile
)

-- A benchmark is met on equality. The margin is above float noise and below any real difference.
select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    percentile,
    provider_id,
    estimator,
    estimate,
    {%- for method in benchmark_methods() %}
        if(
            status = 'ok', better * (estimate - {{ method }}_benchmark) > -1e-13, null
        ) as meets_{{ method }},
    {%- endfor %}
    list_sum([
        {%- for method in benchmark_methods() %}
            meets_{{ method }}{{ ',' if not loop.last }}
        {%- endfor %}
    ])::bigint as met_count,
    benchmark_count,
    if(is_too_coarse, null, pm_probability) as pm_probability,
    if(is_too_coarse, null, hist_probability) as hist_probability,
    status
from compared
