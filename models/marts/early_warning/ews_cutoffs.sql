{% set figures = {
    'true_positives': 'tp',
    'false_positives': 'fp',
    'false_negatives': 'fn',
    'true_negatives': 'tn',
    'prevalence': ratio('tp + fn', 'tp + fp + fn + tn'),
    'sensitivity': 'sensitivity',
    'sensitivity_lower': wilson('sensitivity', 'sensitivity_size', -1),
    'sensitivity_upper': wilson('sensitivity', 'sensitivity_size', 1),
    'specificity': ratio('tn', 'fp + tn'),
    'ppv': 'ppv',
    'ppv_lower': wilson('ppv', 'ppv_size', -1),
    'ppv_upper': wilson('ppv', 'ppv_size', 1),
    'npv': ratio('tn', 'fn + tn'),
    'nne': ratio('tp + fp', 'tp'),
    'positive_likelihood_ratio': ratio('sensitivity', ratio('fp', 'fp + tn')),
    'negative_likelihood_ratio': ratio('1 - sensitivity', ratio('tn', 'fp + tn')),
} %}

with totals as (
    select * from {{ ref('int_early_warning__totals') }}
    where snooze_hours = 0
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

counts as (
    select
        *,
        'observation' as unit,
        true_alert_count as tp,
        alert_count - true_alert_count as fp,
        due_count - true_alert_count as fn,
        observation_count - due_count - alert_count + true_alert_count as tn
    from totals
    union all
    select
        *,
        'encounter' as unit,
        detected_event_count as tp,
        false_encounter_count as fp,
        event_count - detected_event_count as fn,
        encounter_count - event_count - false_encounter_count as tn
    from totals
),

rates as (
    select
        *,
        {{ ratio('tp', 'tp + fn') }} as sensitivity,
        {{ ratio('tp', 'tp + fp') }} as ppv
    from counts
),

sized as (
    select
        *,
        case
            when unit = 'encounter' then tp + fn
            else {{ effective_size(
                'sensitivity', 'due_count', 'true_alerts_squared', 'true_alerts_by_due', 'due_squared'
            ) }}
        end as sensitivity_size,
        case
            when unit = 'encounter' then tp + fp
            else {{ effective_size(
                'ppv', 'alert_count', 'true_alerts_squared', 'true_alerts_by_alerts', 'alerts_squared'
            ) }}
        end as ppv_size
    from rates
)

select
    sized.score_id,
    sized.horizon_hours,
    sized.cohort,
    sized.unit,
    sized.cutoff,
    {%- for name, value in figures.items() %}
        {{ small_cell(value, 'outcome_patient_count') }} as {{ name }},
    {%- endfor %}
    {{ ews_status('tp + fn', 'tp + fp') }} as status
from sized
cross join stg_settings
order by sized.score_id, sized.horizon_hours, sized.cohort, sized.unit, sized.cutoff
