with populations as (
    select * from {{ ref('populations') }}
),

observations as not materialized (
    select * from {{ ref('int_benchmarks__observations') }}
),

benchmarks as (
    select * from {{ ref('provider_benchmarks') }}
),

provider_scores as (
    select * from {{ ref('stg_provider_scores') }}
),

measures as (
    select * from {{ ref('stg_measures') }}
),

-- The direct methods share the `raw_10` median: `abc` and `comp` at 50 are means of the top half.
standards as (
    select
        populations.population_id,
        methods.method,
        coalesce(populations.previous_population_id, populations.population_id) as source_id,
        if(populations.previous_population_id is null, 'same_period', 'earlier_period') as basis,
        medians.benchmark as threshold,
        tops.benchmark,
        case
            when tops.status is null or medians.status is null then 'needs_percentiles_50_and_90'
            when tops.status != 'ok' then tops.status
            else medians.status
        end as status
    from populations
    cross join unnest({{ benchmark_methods() }}) as methods (method)
    left join benchmarks as tops
        on
            coalesce(populations.previous_population_id, populations.population_id)
            = tops.population_id
            and methods.method = tops.method
            and tops.percentile = 90
    left join benchmarks as medians
        on
            tops.population_id = medians.population_id
            and if(tops.method in ('pm', 'hist'), tops.method, 'raw_10') = medians.method
            and medians.percentile = 50
),

results as (
    select
        observations.population_id,
        observations.measure_id,
        observations.period_start,
        observations.period_end,
        observations.peer_group,
        observations.provider_id,
        observations.direction,
        observations.raw_rate as performance,
        earlier.raw_rate as baseline
    from observations
    inner join populations on observations.population_id = populations.population_id
    left join observations as earlier
        on
            populations.previous_population_id = earlier.population_id
            and observations.provider_id = earlier.provider_id
),

supplied as (
    select
        provider_scores.*,
        measures.direction
    from provider_scores
    inner join measures on provider_scores.measure_id = measures.measure_id
),

inputs as (
    select
        results.*,
        standards.* exclude (population_id)  -- noqa: RF02
    from results
    inner join standards on results.population_id = standards.population_id
    union all by name
    select
        *,
        'all' as peer_group,
        {{ population_id("'all'") }} as population_id,
        'supplied' as method,
        'supplied' as basis,
        if(threshold is null or benchmark is null, 'no_standards', 'ok') as status
    from supplied
),

-- A result that lands exactly on a step earns it. The slack is above float noise, and below any
-- difference between numbers of up to 11 digits, so the points are those of exact arithmetic.
oriented as (
    select
        *,
        if(direction = 'higher', 1, -1) as better,
        better * (performance - threshold) as over_threshold,
        better * (performance - baseline) as over_baseline,
        1e-13 * greatest(abs(performance), abs(baseline), abs(threshold), abs(benchmark), 1e-99)
            as slack,
        better * (performance - benchmark) > -slack as meets_benchmark
    from inputs
)

-- Rounding y + 0.5 half up is floor(y) + 1, and rounding y - 0.5 half up is floor(y).
select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    provider_id,
    method,
    performance,
    baseline,
    threshold,
    benchmark,
    case
        when status != 'ok' then null
        when meets_benchmark then 10
        when over_threshold < -slack then 0
        else 1 + floor((9 * greatest(over_threshold, 0) + slack) / abs(benchmark - threshold))
    end::bigint as achievement_points,
    case
        when status != 'ok' or baseline is null then null
        when over_baseline < slack then 0
        when meets_benchmark then 9
        else floor((10 * over_baseline + slack) / abs(benchmark - baseline))
    end::bigint as improvement_points,
    greatest(achievement_points, improvement_points) as measure_points,
    basis,
    source_id as standards_population_id,
    status
from oriented
