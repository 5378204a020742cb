with alerts as (
    select * from {{ ref('ews_alerts') }}
),

scores as (
    select * from {{ ref('ews_scores') }}
),

budgets as (
    select {{ each('ews_alert_budgets') }} as alert_budget from {{ ref('stg_settings') }}
),

snoozes as (
    select {{ each('ews_snooze_hours') }} as snooze_hours from {{ ref('stg_settings') }}
),

affordable as (
    select
        alerts.*,
        budgets.alert_budget,
        row_number() over (
            partition by
                alerts.score_id, alerts.horizon_hours, alerts.cohort, alerts.snooze_hours,
                budgets.alert_budget
            order by alerts.detected_event_count desc, alerts.alert_count asc, alerts.cutoff desc
        ) as preference
    from alerts
    inner join budgets on alerts.alerts_per_100_patient_days <= budgets.alert_budget + 1e-9
    where alerts.status = 'ok'
),

chosen as (
    select
        *,
        rank() over (
            partition by horizon_hours, cohort, snooze_hours, alert_budget
            order by detected_event_count desc, alert_count asc
        ) as score_rank
    from affordable
    where preference = 1
)

select
    scores.horizon_hours,
    scores.cohort,
    snoozes.snooze_hours,
    budgets.alert_budget,
    scores.score_id,
    cast(chosen.score_rank as bigint) as score_rank,
    chosen.cutoff,
    chosen.alerts_per_100_patient_days,
    chosen.alerts_per_100_patient_days_lower,
    chosen.alerts_per_100_patient_days_upper,
    chosen.sensitivity,
    chosen.sensitivity_lower,
    chosen.sensitivity_upper,
    chosen.ppv,
    chosen.nne,
    chosen.median_lead_hours,
    scores.auroc,
    case
        when scores.status = 'ok' and chosen.cutoff is null then 'no_cutoff_within_budget'
        else scores.status
    end as status
from scores
cross join snoozes
cross join budgets
left join chosen
    on
        scores.score_id = chosen.score_id
        and scores.horizon_hours = chosen.horizon_hours
        and scores.cohort = chosen.cohort
        and snoozes.snooze_hours = chosen.snooze_hours
        and budgets.alert_budget = chosen.alert_budget
order by
    scores.horizon_hours, scores.cohort, snoozes.snooze_hours, budgets.alert_budget,
    chosen.score_rank nulls last, scores.score_id
