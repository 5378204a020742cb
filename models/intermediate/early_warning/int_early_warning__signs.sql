{{ config(materialized='view') }}
{% set measured = ['respiratory_rate', 'spo2', 'systolic_bp', 'heart_rate', 'temperature_c'] %}
{% set worst_of = {
    'on_oxygen': 'max', 'spo2_scale': 'max', 'consciousness': 'max',
    'gcs': 'min', 'gcs_eye': 'min', 'gcs_verbal': 'min', 'gcs_motor': 'min',
} %}
{% set columns = measured + worst_of | list %}

with vitals as (
    select * from {{ ref('stg_vitals') }}
),

stays as (
    select * from {{ ref('int_early_warning__stays') }}
),

gcs_levels as (
    select * from {{ ref('stg_gcs_levels') }}
),

settings as (
    select {{ hours_in_ms('ews_carry_forward_hours') }} as carry_ms from {{ ref('stg_settings') }}
),

readings as (
    select
        stays.stay_key,
        vitals.observed_ms - stays.admitted_ms as elapsed_ms,
        vitals.{{ columns | join(', vitals.') }}
    from vitals
    inner join stays on vitals.encounter_id = stays.encounter_id
    where {{ is_at_risk('vitals.observed_ms - stays.admitted_ms') }}
),

-- Medians are slow, so only the moments that have several rows go through them.
shared_moments as (
    select
        stay_key,
        elapsed_ms
    from readings
    group by stay_key, elapsed_ms
    having count(*) > 1
),

moments as (
    select
        readings.*,
        1 as row_count,
        false as has_differing_values
    from readings
    anti join shared_moments
        on
            readings.stay_key = shared_moments.stay_key
            and readings.elapsed_ms = shared_moments.elapsed_ms
    union all
    select
        readings.stay_key,
        readings.elapsed_ms,
        {%- for column in columns %}
            {{ worst_of.get(column, 'median') }}(readings.{{ column }}) as {{ column }},
        {%- endfor %}
        cast(count(*) as int) as row_count,
        coalesce(greatest(
            {%- for column in columns %}
                min(readings.{{ column }}) < max(readings.{{ column }}){{ ',' if not loop.last }}
            {%- endfor %}
        ), false) as has_differing_values
    from readings
    semi join shared_moments
        on
            readings.stay_key = shared_moments.stay_key
            and readings.elapsed_ms = shared_moments.elapsed_ms
    group by readings.stay_key, readings.elapsed_ms
),

charted as (
    select
        moments.stay_key,
        moments.elapsed_ms,
        moments.row_count,
        moments.has_differing_values,
        {%- for sign in measured %}
            {{ chart_value('moments.' ~ sign ~ (' * 10' if sign == 'temperature_c' else '')) }}
                as {{ sign }},
        {%- endfor %}
        moments.on_oxygen,
        cast(moments.spo2_scale as smallint) as spo2_scale,
        cast(greatest(moments.consciousness, gcs_levels.consciousness) as smallint)
            as consciousness,
        cast(gcs_levels.gcs as smallint) as gcs
    from moments
    left join gcs_levels
        on
            least(moments.gcs, moments.gcs_eye + moments.gcs_verbal + moments.gcs_motor)
            = gcs_levels.gcs
),

-- Every value is under 512, so one number holds a sign's last value and when it was taken.
last_readings as (
    select
        stay_key,
        elapsed_ms,
        row_count,
        has_differing_values,
        coalesce({{ vital_signs() | join(', ') }}) is not null as has_a_sign,
        {%- for sign in vital_signs() %}
            {{ last_known('elapsed_ms * 512 + ' ~ sign) }} over so_far as {{ sign }},
        {%- endfor %}
        {{ last_known('spo2_scale') }} over so_far as spo2_scale
    from charted
    window so_far as (partition by stay_key order by elapsed_ms rows unbounded preceding)
)

select
    last_readings.stay_key,
    last_readings.elapsed_ms,
    last_readings.row_count,
    last_readings.has_differing_values,
    {%- for sign in vital_signs() %}
        case
            when last_readings.{{ sign }} >> 9 >= last_readings.elapsed_ms - settings.carry_ms
                then cast(last_readings.{{ sign }} & 511 as smallint)
        end as {{ sign }},
    {%- endfor %}
    coalesce(last_readings.spo2_scale, 1) as spo2_scale
from last_readings
cross join settings
where last_readings.has_a_sign
