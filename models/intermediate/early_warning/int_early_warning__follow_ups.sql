with stays as (
    select * from {{ ref('int_early_warning__stays') }}
),

horizons as (
    select {{ each('ews_horizon_hours') }} as horizon_hours from {{ ref('stg_settings') }}
),

attribute_names as (
    select {{ each('ews_cohorts') }} as attribute_name from {{ ref('stg_settings') }}
),

memberships as (
    select
        stay_key,
        'all' as cohort
    from stays
    union all
    select
        stays.stay_key,
        attribute_names.attribute_name || '='
        || coalesce(stays.attributes[attribute_names.attribute_name], '') as cohort
    from stays
    cross join attribute_names
),

follow_ups as (
    select
        stays.*,
        horizons.horizon_hours,
        stays.event_ms - {{ hours_in_ms('horizons.horizon_hours') }} as due_from_ms,
        least(
            stays.length_ms,
            stays.event_ms,
            stays.end_ms - {{ hours_in_ms('horizons.horizon_hours') }}
        ) as followed_ms
    from stays
    cross join horizons
),

cohorts as (
    select distinct cohort from memberships
),

population_keys as (
    select
        horizons.horizon_hours,
        cohorts.cohort,
        cast(row_number() over (order by horizons.horizon_hours, cohorts.cohort) as int)
            as population_key,
        cast(dense_rank() over (order by horizons.horizon_hours) as int) as horizon_key
    from horizons
    cross join cohorts
)

select
    population_keys.population_key,
    population_keys.horizon_key,
    follow_ups.horizon_hours,
    memberships.cohort,
    follow_ups.stay_key,
    coalesce('p' || follow_ups.patient_id, 'e' || follow_ups.encounter_id) as patient,
    follow_ups.followed_ms,
    cast(round(follow_ups.followed_ms / 60000) as bigint) as followed_minutes,
    follow_ups.due_from_ms,
    follow_ups.event_ms,
    coalesce(follow_ups.event_ms = follow_ups.followed_ms, false) as has_event
from follow_ups
inner join memberships on follow_ups.stay_key = memberships.stay_key
inner join population_keys
    on
        follow_ups.horizon_hours = population_keys.horizon_hours
        and memberships.cohort = population_keys.cohort
where follow_ups.followed_ms >= 0
