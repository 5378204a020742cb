with populations as (
    select * from {{ ref('populations') }}
),

estimators as (
    select * from {{ ref('int_benchmarks__estimators') }}
),

spans as (
    select
        population_id,
        max(estimate) - min(estimate) as span
    from estimators
    group by population_id
),

-- The finest round bin width that covers a population's estimates in about 50 bins.
scales as (
    select
        spans.population_id,
        max(choices.bins_per_unit) as bins_per_unit
    from spans
    inner join unnest([50, 100, 200, 500, 1000, 2000, 5000, 10000]) as choices (bins_per_unit)
        on spans.span * choices.bins_per_unit <= 50.5
    group by spans.population_id
),

-- A rate on an edge belongs to the bin above, except 100%.
counted as (
    select
        estimators.population_id,
        estimators.estimator,
        scales.bins_per_unit,
        least(
            floor(estimators.estimate * scales.bins_per_unit + 1e-9), scales.bins_per_unit - 1
        )::bigint as bin,
        count(*) as provider_count
    from estimators
    inner join scales on estimators.population_id = scales.population_id
    where estimators.estimate is not null
    group by all
),

-- Empty bins get rows too, so that a population's three histograms share an axis.
axes as (
    select
        population_id,
        bins_per_unit,
        generate_series(min(bin), max(bin)) as bins,
        list(distinct estimator) as estimator_names
    from counted
    group by population_id, bins_per_unit
)

select
    populations.population_id,
    populations.measure_id,
    populations.period_start,
    populations.period_end,
    populations.peer_group,
    shown.estimator,
    bins.bin / axes.bins_per_unit as bin_lower,
    (bins.bin + 1) / axes.bins_per_unit as bin_upper,
    coalesce(counted.provider_count, 0) as provider_count,
    coalesce(counted.provider_count, 0) / populations.provider_count as provider_rate
from axes
inner join populations on axes.population_id = populations.population_id
cross join unnest(axes.estimator_names) as shown (estimator)
cross join unnest(axes.bins) as bins (bin)
left join counted
    on
        axes.population_id = counted.population_id
        and shown.estimator = counted.estimator
        and bins.bin = counted.bin
order by populations.population_id, shown.estimator, bins.bin
