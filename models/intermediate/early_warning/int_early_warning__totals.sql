{% set sums = {
    'alert_count': 'alert_count',
    'true_alert_count': 'true_alert_count',
    'alerted_encounter_count': '1',
    'detected_event_count': 'if(has_event and true_alert_count > 0, 1, 0)',
    'false_encounter_count': 'if(has_event, 0, 1)',
    'alerts_squared': 'alert_count * alert_count',
    'true_alerts_squared': 'true_alert_count * true_alert_count',
    'true_alerts_by_alerts': 'true_alert_count * alert_count',
    'true_alerts_by_due': 'true_alert_count * due_count',
    'alerts_by_minutes': 'alert_count * followed_minutes',
} %}

with stay_alerts as (
    select * from {{ ref('int_early_warning__stay_alerts') }}
),

follow_ups as (
    select * from {{ ref('int_early_warning__follow_ups') }}
),

cutoffs as (
    select * from {{ ref('int_early_warning__cutoffs') }}
),

populations as (
    select * from {{ ref('int_early_warning__populations') }}
),

snoozes as (
    select {{ each('ews_snooze_hours') }} as snooze_hours from {{ ref('stg_settings') }}
    union
    select 0 as snooze_hours
),

placed as (
    select
        stay_alerts.*,
        follow_ups.population_key,
        follow_ups.has_event,
        follow_ups.followed_minutes,
        case when follow_ups.has_event then follow_ups.event_ms - stay_alerts.first_true_ms end
            as lead_ms
    from stay_alerts
    inner join follow_ups
        on
            stay_alerts.stay_key = follow_ups.stay_key
            and stay_alerts.horizon_key = follow_ups.horizon_key
),

-- Stays are pooled before they meet the cutoffs. A detected event keeps its row, for the median.
spans as (
    select
        score_key,
        population_key,
        snooze_hours,
        step,
        coalesce(step_below, -1) as step_below,
        {%- for name, value in sums.items() %}
            cast(sum({{ value }}) as bigint) as {{ name }},
        {%- endfor %}
        min(lead_ms) as lead_ms
    from placed
    group by
        score_key, population_key, snooze_hours, step, step_below,
        case when lead_ms is not null then stay_key end
),

summed as (
    select
        spans.score_key,
        spans.population_key,
        spans.snooze_hours,
        cutoffs.step,
        {%- for name in sums %}
            cast(sum(spans.{{ name }}) as bigint) as {{ name }},
        {%- endfor %}
        median(spans.lead_ms) / 3600000 as median_lead_hours
    from spans
    inner join cutoffs
        on
            spans.score_key = cutoffs.score_key
            and spans.step_below < cutoffs.step
            and spans.step >= cutoffs.step
    group by spans.score_key, spans.population_key, spans.snooze_hours, cutoffs.step
),

-- At the lowest cutoff and with no snooze, every observation is an alert.
everything as (
    select * from summed
    where step = 0 and snooze_hours = 0
)

select
    cutoffs.score_key,
    cutoffs.score_id,
    populations.population_key,
    populations.horizon_hours,
    populations.cohort,
    snoozes.snooze_hours,
    cutoffs.step,
    cutoffs.cutoff,
    {%- for name in sums %}
        coalesce(summed.{{ name }}, 0) as {{ name }},
    {%- endfor %}
    summed.median_lead_hours,
    coalesce(everything.alert_count, 0) as observation_count,
    coalesce(everything.true_alert_count, 0) as due_count,
    everything.true_alerts_squared as due_squared,
    coalesce(everything.alerted_encounter_count, 0) as scored_encounter_count,
    populations.encounter_count,
    populations.event_count,
    populations.patient_days,
    populations.minutes,
    populations.minutes_squared,
    least(populations.patient_count, everything.alerted_encounter_count) as patient_count,
    least(populations.outcome_patient_count, everything.alerted_encounter_count)
        as outcome_patient_count
from cutoffs
cross join populations
cross join snoozes
left join summed
    on
        cutoffs.score_key = summed.score_key
        and cutoffs.step = summed.step
        and populations.population_key = summed.population_key
        and snoozes.snooze_hours = summed.snooze_hours
left join everything
    on
        cutoffs.score_key = everything.score_key
        and populations.population_key = everything.population_key
