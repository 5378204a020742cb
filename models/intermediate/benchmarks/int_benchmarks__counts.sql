{{ config(materialized='view') }}

with provider_measures as (
    select * from {{ ref('stg_provider_measures') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

-- Percents become whole millionths of a percent, so that no rounding rests on a float.
scaled as (
    select
        *,
        (percent::decimal(18, 6) * 1000000)::hugeint as millionths,
        length(rtrim(split_part(percent::varchar, '.', 2), '0')) as decimals
    from provider_measures
),

margins as (
    select
        *,
        (10 ** (6 - max(decimals) over measure_period))::hugeint as step
    from scaled
    window measure_period as (partition by measure_id, period_start, period_end)
),

-- The nearest numerator, with halves rounded up, and the first and last within half a step.
numerators as (
    select
        provider_id,
        measure_id,
        period_start,
        period_end,
        percent,
        denominator,
        coalesce(numerator, (millionths * denominator + 50000000) // 100000000)::bigint as nearest,
        ((2 * millionths - step) * denominator + 199999999) // 200000000 as first_within,
        ((2 * millionths + step) * denominator) // 200000000 as last_within
    from margins
),

-- The nearest numerator stands alone when it was given, or when none rounds to the percent.
ranges as (
    select
        *,
        greatest(least(first_within, nearest), 0)::bigint as lowest,
        least(greatest(last_within, nearest), denominator)::bigint as highest
    from numerators
),

dated as (
    select
        ranges.*,
        nullif(settings.pool_periods, 'none') as pool_unit,
        coalesce(ranges.period_start, ranges.period_end) as first_day,
        coalesce(ranges.period_end, ranges.period_start) as last_day
    from ranges
    cross join settings
),

-- A week or month that crosses into the next quarter or year goes where its middle day is.
assigned as (
    select
        *,
        case
            when
                last_day - first_day < 35
                or date_trunc(pool_unit, first_day) = date_trunc(pool_unit, last_day)
                then date_trunc(pool_unit, first_day + ((last_day - first_day) // 2)::int)
        end as pool
    from dated
),

-- A pool is dated by the data that it holds, so that two months never pass for a quarter.
pooled as (
    select
        provider_id,
        measure_id,
        min(min(period_start)) over measure_pool as period_start,
        max(max(period_end)) over measure_pool as period_end,
        count(*) as period_count,
        if(
            count(percent) = count(*), sum(percent * denominator) / sum(denominator), null
        )::decimal(9, 6) as percent,  -- noqa: RF04
        sum(denominator)::bigint as denominator,
        sum(nearest)::bigint as nearest,
        sum(lowest)::bigint as lowest,
        sum(highest)::bigint as highest
    from assigned
    where pool is not null
    group by provider_id, measure_id, pool
    window measure_pool as (partition by measure_id, pool)
)

select * from pooled
union all
select
    provider_id,
    measure_id,
    period_start,
    period_end,
    1 as period_count,
    percent,
    denominator,
    nearest,
    lowest,
    highest
from assigned
where pool is null
