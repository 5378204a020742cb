-- `luck_lower` and `luck_upper` bound where other patients at the same providers could put a
-- benchmark. A rate's variance is that of its patients, plus that of a percent's rounding.
with observations as not materialized (
    select
        *,
        (successes + 1) / (denominator + 2) as adjusted_fraction,
        adjusted_fraction * (1 - adjusted_fraction) / denominator
        + (highest_rate - lowest_rate) ** 2 / 12 as rate_variance
    from {{ ref('int_benchmarks__observations') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

-- A decimal share lets the cutoffs be counted exactly: in floats, (1 - 0.7) * 10 is more than 3.
percentiles as (
    select
        unnest(benchmark_percentiles) as percentile,
        (100 - percentile::decimal(12, 9)) * 0.01 as top_share
    from settings
),

pools (method, min_denominator) as (
    values ('raw', 1), ('raw_10', 10)
),

-- One list for each population, best first, so that a further percentile is a look-up.
ranked as (
    select
        observations.population_id,
        pools.method,
        count(*) as provider_count,
        list(
            { 'rate': observations.raw_rate, 'variance': observations.rate_variance }
            order by
                observations.successes / observations.denominator desc,
                observations.rate_variance asc
        ) as providers
    from observations
    inner join pools on observations.denominator >= pools.min_denominator
    group by observations.population_id, pools.method
),

positioned as (
    select
        ranked.*,
        percentiles.percentile,
        1 + percentiles.top_share * (ranked.provider_count - 1) as place,
        ceil(percentiles.top_share * ranked.provider_count)::bigint as top_count
    from ranked
    cross join percentiles
),

quantiles as (
    select
        *,
        list_transform(providers, lambda p: p['rate']) as rates,
        rates[floor(place)::bigint] as better_rate,
        better_rate + (place % 1)::double * (rates[ceil(place)::bigint] - better_rate)
            as quantile_rate
    from positioned
),

-- A provider lands above the benchmark with some chance F, which adds F (1 - F) to the variance of
-- the number that do. The logistic curve stands in for the normal one.
crossings as (
    select
        *,
        {{ z_95() }} * sqrt(list_sum(list_transform(
            providers,
            lambda p: 0.5 / (1 + cosh(1.702 * (p['rate'] - quantile_rate) / sqrt(p['variance'])))
        ))) as place_margin,
        rates[floor(place - place_margin)::bigint] as better_end,
        rates[ceil(place + place_margin)::bigint] as worse_end,
        place - place_margin >= 1 and place + place_margin <= provider_count as is_enclosed
    from quantiles
),

comp as (
    select
        population_id,
        percentile,
        'comp' as method,
        list_avg(list_slice(rates, 1, top_count)) as benchmark,
        provider_count,
        sqrt(list_sum(list_transform(list_slice(providers, 1, top_count), lambda p: p['variance'])))
        / top_count as standard_error
    from quantiles
    where method = 'raw_10'
),

-- Providers that tie on the adjusted performance fraction have the same patients behind them.
adjusted as (
    select
        population_id,
        numerator,
        denominator,
        raw_rate,
        rate_variance,
        sum(denominator) over (partition by population_id order by adjusted_fraction)::bigint
            as patients_no_better
    from observations
),

abc_limits as (
    select
        observations.population_id,
        percentiles.percentile,
        count(*) as provider_count,
        sum(observations.denominator)::bigint as patient_count,
        patient_count - ceil(percentiles.top_share * patient_count)::bigint as spare_count
    from observations
    cross join percentiles
    group by observations.population_id, percentiles.percentile, percentiles.top_share
),

abc_groups as (
    select
        abc_limits.population_id,
        abc_limits.percentile,
        sum(adjusted.numerator) / sum(adjusted.denominator) as benchmark,
        abc_limits.provider_count,
        -- Sorted, so that the last digits do not depend on the order of the rows.
        list_sum(list_sort(list(adjusted.denominator ** 2 * adjusted.rate_variance)))
        / sum(adjusted.denominator) ** 2 as members_variance,
        sum(adjusted.denominator::hugeint * adjusted.denominator)
        / sum(adjusted.denominator) ** 2 as typical_share,
        arg_min(adjusted.raw_rate, (adjusted.patients_no_better, -adjusted.denominator)) as cutoff
    from adjusted
    inner join abc_limits on adjusted.population_id = abc_limits.population_id
    where adjusted.patients_no_better > abc_limits.spare_count
    group by abc_limits.population_id, abc_limits.percentile, abc_limits.provider_count
),

-- The benchmark also jumps when a provider at the cutoff joins or leaves, taken as an even chance.
abc as (
    select
        population_id,
        percentile,
        'abc' as method,
        benchmark,
        provider_count,
        sqrt(members_variance + (typical_share * (benchmark - cutoff)) ** 2 / 4) as standard_error
    from abc_groups
),

top_groups as (
    select * from comp
    union all
    select * from abc
)

select
    population_id,
    percentile,
    method,
    quantile_rate as benchmark,
    provider_count,
    if(is_enclosed, least(better_end, worse_end), null) as luck_lower,
    if(is_enclosed, greatest(better_end, worse_end), null) as luck_upper
from crossings
union all
select
    population_id,
    percentile,
    method,
    benchmark,
    provider_count,
    benchmark - {{ z_95() }} * standard_error as luck_lower,
    benchmark + {{ z_95() }} * standard_error as luck_upper
from top_groups
