with observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

-- A decimal share lets the cutoffs be counted exactly: in floats, (1 - 0.7) * 10 is more than 3.
percentiles as (
    select
        unnest(benchmark_percentiles) as percentile,
        100 - percentile::decimal(12, 9) as top_percent
    from settings
),

pools (method, min_denominator) as (
    values ('raw', 1), ('raw_10', 10)
),

-- Place 0 is the best raw rate.
placed as (
    select
        observations.population_id,
        observations.raw_rate,
        pools.method,
        pools.min_denominator,
        row_number() over (
            pool order by observations.successes / observations.denominator desc
        ) - 1 as place,
        count(*) over pool as provider_count
    from observations
    inner join pools on observations.denominator >= pools.min_denominator
    window pool as (partition by observations.population_id, pools.method)
),

positioned as (
    select
        placed.*,
        percentiles.percentile,
        percentiles.top_percent * (placed.provider_count - 1) * 0.01 as target_place,
        100 * placed.place < percentiles.top_percent * placed.provider_count as is_top,
        1.959964 * sqrt(
            placed.provider_count * percentiles.percentile * (100 - percentiles.percentile)
        ) / 100 as place_margin
    from placed
    cross join percentiles
),

neighbours as (
    select
        population_id,
        percentile,
        method,
        provider_count,
        (target_place % 1)::double as fraction,
        max(raw_rate) filter (where place = floor(target_place)) as better_rate,
        max(raw_rate) filter (where place = ceil(target_place)) as worse_rate,
        -- The order statistics that enclose the quantile, whatever the rates' distribution.
        max(raw_rate) filter (where place = floor(target_place - place_margin)) as better_end,
        max(raw_rate) filter (where place = ceil(target_place + place_margin)) as worse_end
    from positioned
    group by all
),

interpolated as (
    select
        population_id,
        percentile,
        method,
        better_rate + fraction * (worse_rate - better_rate) as benchmark,
        provider_count,
        if(better_end + worse_end is null, null, least(better_end, worse_end)) as sample_lower,
        if(better_end + worse_end is null, null, greatest(better_end, worse_end)) as sample_upper
    from neighbours
),

-- The mean of a top group varies with its members' rates, and with where the cutoff falls.
comp as (
    select
        population_id,
        percentile,
        'comp' as method,
        avg(raw_rate order by place) as benchmark,
        provider_count,
        count(*) as top_count,
        sqrt((
            var_pop(raw_rate order by place)
            + (1 - top_count / provider_count) * (benchmark - arg_max(raw_rate, place)) ** 2
        ) / top_count) as standard_error
    from positioned
    where min_denominator = 10 and is_top
    group by population_id, percentile, provider_count
),

-- Providers that tie on the adjusted performance fraction have the same patients ahead of them.
adjusted as (
    select
        population_id,
        numerator,
        denominator,
        raw_rate,
        sum(denominator) over population as patient_count,
        sum(denominator::hugeint * denominator) over population as square_sum,
        count(*) over population as provider_count,
        patient_count - sum(denominator) over (
            population order by (successes + 1) / (denominator + 2)
        ) as patients_ahead
    from observations
    window population as (partition by population_id)
),

abc_members as (
    select
        adjusted.*,
        percentiles.percentile,
        sum(adjusted.denominator) over members as member_patient_count,
        sum(adjusted.numerator) over members / member_patient_count as benchmark,
        first_value(adjusted.raw_rate) over (
            members order by adjusted.patients_ahead desc, adjusted.denominator desc
        ) as cutoff,
        (benchmark - cutoff) * member_patient_count / adjusted.patient_count as mean_excess
    from adjusted
    inner join percentiles
        on 100 * adjusted.patients_ahead < percentiles.top_percent * adjusted.patient_count::bigint
    window members as (partition by adjusted.population_id, percentiles.percentile)
),

-- As for `comp`, with providers weighted by their patients.
abc as (
    select
        population_id,
        percentile,
        'abc' as method,
        benchmark,
        provider_count,
        count(*) as top_count,
        sqrt(
            sum(
                (denominator * (raw_rate - cutoff - mean_excess)) ** 2
                order by denominator, raw_rate
            )
            + any_value(mean_excess) ** 2
            * (any_value(square_sum) - sum(denominator::hugeint * denominator))
        ) / sum(denominator) as standard_error
    from abc_members
    group by population_id, percentile, benchmark, provider_count
),

-- Fisher's series for the 97.5% point of Student's t is within 2% of it from 4 degrees of freedom.
top_groups as (
    select
        *,
        1.959964 + 2.372 / (top_count - 1) + 2.823 / (top_count - 1) ** 2 as student_t
    from (
        select * from comp
        union all
        select * from abc
    ) as both_methods
)

select * from interpolated
union all
select
    population_id,
    percentile,
    method,
    benchmark,
    provider_count,
    if(top_count >= 5, benchmark - student_t * standard_error, null) as sample_lower,
    if(top_count >= 5, benchmark + student_t * standard_error, null) as sample_upper
from top_groups
