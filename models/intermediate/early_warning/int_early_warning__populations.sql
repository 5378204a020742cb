with follow_ups as (
    select * from {{ ref('int_early_warning__follow_ups') }}
),

counted as (
    select
        population_key,
        horizon_hours,
        cohort,
        count(*) as encounter_count,
        count(case when has_event then 1 end) as event_count,
        cast(sum(followed_ms) as double) / 86400000 as patient_days,
        cast(sum(followed_minutes) as double) as minutes,
        cast(sum(followed_minutes * followed_minutes) as double) as minutes_squared,
        count(distinct patient) as patient_count,
        count(distinct case when has_event then patient end) as event_patient_count,
        count(distinct case when not has_event then patient end) as other_patient_count,
        count(distinct case when due_from_ms <= followed_ms then patient end) as due_patient_count
    from follow_ups
    group by population_key, horizon_hours, cohort
)

select
    population_key,
    horizon_hours,
    cohort,
    encounter_count,
    event_count,
    patient_days,
    minutes,
    minutes_squared,
    patient_count,
    -- A figure that splits by outcome rests on the smaller group, unless that one is empty.
    least(
        nullif(event_patient_count, 0), nullif(other_patient_count, 0), nullif(due_patient_count, 0)
    ) as outcome_patient_count
from counted
