with alerts as (
    select * from {{ ref('ews_alerts') }}
),

scores as (
    select * from {{ ref('ews_scores') }}
),

prevalences as (
    select {{ each('ews_prevalences') }} as prevalence from {{ ref('stg_settings') }}
),

-- Bayes' rule on the patient-day: true alerts follow days with an event, false ones the others.
restated as (
    select
        alerts.*,
        prevalences.prevalence,
        scores.auroc,
        prevalences.prevalence * {{ ratio('alerts.true_alert_count', 'alerts.event_count') }}
            as true_alerts_per_day,
        (1 - prevalences.prevalence) * {{ ratio(
            'alerts.alert_count - alerts.true_alert_count',
            'greatest(alerts.patient_days - alerts.event_count, 0)',
        ) }} as false_alerts_per_day
    from alerts
    inner join scores
        on
            alerts.score_id = scores.score_id
            and alerts.horizon_hours = scores.horizon_hours
            and alerts.cohort = scores.cohort
    cross join prevalences
)

select
    score_id,
    horizon_hours,
    cohort,
    snooze_hours,
    cutoff,
    prevalence,
    sensitivity,
    {{ ratio('true_alerts_per_day', 'true_alerts_per_day + false_alerts_per_day') }} as ppv,
    {{ ratio('true_alerts_per_day + false_alerts_per_day', 'prevalence * sensitivity') }} as nne,
    100 * (true_alerts_per_day + false_alerts_per_day) as alerts_per_100_patient_days,
    auroc,
    case when patient_days <= event_count and event_count > 0 then 'too_many_events' else status end
        as status
from restated
order by score_id, horizon_hours, cohort, snooze_hours, cutoff, prevalence
