{% set workload = {
    'alert_count': 'alert_count',
    'patient_days': 'patient_days',
    'alerts_per_100_patient_days': ratio('100 * alert_count', 'patient_days'),
    'alerts_per_100_patient_days_lower':
        ratio('100 * ' ~ count_limit('alert_count', 'dispersion', -1), 'patient_days'),
    'alerts_per_100_patient_days_upper':
        ratio('100 * ' ~ count_limit('alert_count', 'dispersion', 1), 'patient_days'),
} %}
{% set benefit = {
    'true_alert_count': 'true_alert_count',
    'event_count': 'event_count',
    'detected_event_count': 'detected_event_count',
    'sensitivity': 'sensitivity',
    'sensitivity_lower': wilson('sensitivity', 'event_count', -1),
    'sensitivity_upper': wilson('sensitivity', 'event_count', 1),
    'ppv': 'ppv',
    'ppv_lower': wilson('ppv', 'ppv_size', -1),
    'ppv_upper': wilson('ppv', 'ppv_size', 1),
    'nne': ratio('alert_count', 'detected_event_count'),
} %}

with stg_settings as (
    select * from {{ ref('stg_settings') }}
),

rates as (
    select
        *,
        {{ ratio('detected_event_count', 'event_count') }} as sensitivity,
        {{ ratio('true_alert_count', 'alert_count') }} as ppv,
        {{ ratio('alert_count', 'minutes') }} as alerts_per_minute
    from {{ ref('int_early_warning__totals') }}
),

sized as (
    select
        *,
        {{ effective_size(
            'ppv', 'alert_count', 'true_alerts_squared', 'true_alerts_by_alerts', 'alerts_squared'
        ) }} as ppv_size,
        greatest(1, {{ ratio(
            squared_residuals(
                'alerts_per_minute', 'alerts_squared', 'alerts_by_minutes', 'minutes_squared'
            ),
            'alert_count',
        ) }}) as dispersion
    from rates
)

select
    sized.score_id,
    sized.horizon_hours,
    sized.cohort,
    sized.snooze_hours,
    sized.cutoff,
    {%- for name, value in workload.items() %}
        {{ small_cell(value, 'patient_count') }} as {{ name }},
    {%- endfor %}
    {%- for name, value in benefit.items() %}
        {{ small_cell(value, 'outcome_patient_count') }} as {{ name }},
    {%- endfor %}
    {{ small_cell('median_lead_hours', 'least(outcome_patient_count, detected_event_count)') }}
        as median_lead_hours,
    {{ ews_status('event_count', 'alert_count') }} as status
from sized
inner join stg_settings on array_contains(stg_settings.ews_snooze_hours, sized.snooze_hours)
order by sized.score_id, sized.horizon_hours, sized.cohort, sized.snooze_hours, sized.cutoff
