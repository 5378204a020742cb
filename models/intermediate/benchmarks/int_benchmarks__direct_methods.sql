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
        100 * placed.place < percentiles.top_percent * placed.provider_count as is_top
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
        max(raw_rate) filter (where place = ceil(target_place)) as worse_rate
    from positioned
    group by all
),

interpolated as (
    select
        population_id,
        percentile,
        method,
        better_rate + fraction * (worse_rate - better_rate) as benchmark,
        provider_count
    from neighbours
),

comp as (
    select
        population_id,
        percentile,
        'comp' as method,
        avg(raw_rate order by place) as benchmark,
        provider_count
    from positioned
    where min_denominator = 10 and is_top
    group by all
),

-- Providers that tie on the adjusted performance fraction have the same patients ahead of them.
adjusted as (
    select
        population_id,
        numerator,
        denominator,
        sum(denominator) over population as patient_count,
        count(*) over population as provider_count,
        patient_count - sum(denominator) over (
            population order by (successes + 1) / (denominator + 2)
        ) as patients_ahead
    from observations
    window population as (partition by population_id)
),

abc as (
    select
        adjusted.population_id,
        percentiles.percentile,
        'abc' as method,
        sum(adjusted.numerator) / sum(adjusted.denominator) as benchmark,
        adjusted.provider_count
    from adjusted
    inner join percentiles
        on 100 * adjusted.patients_ahead < percentiles.top_percent * adjusted.patient_count::bigint
    group by all
)

select * from interpolated
union all
select * from comp
union all
select * from abc
