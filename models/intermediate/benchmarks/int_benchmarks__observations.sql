with provider_measures as (
    select * from {{ ref('stg_provider_measures') }}
),

measures as (
    select * from {{ ref('stg_measures') }}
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

grouped as (
    select
        ranges.*,
        measures.direction,
        'all' as peer_group,
        measures.direction = 'higher' as is_higher
    from ranges
    inner join measures on ranges.measure_id = measures.measure_id
)

select
    concat(measure_id, '|', period_start, '|', period_end, '|', peer_group) as population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    direction,
    provider_id,
    percent,
    nearest as numerator,
    denominator,
    nearest / denominator as raw_rate,
    if(is_higher, nearest, denominator - nearest) as successes,
    if(is_higher, lowest, denominator - highest) as successes_lower,
    if(is_higher, highest, denominator - lowest) as successes_upper
from grouped
