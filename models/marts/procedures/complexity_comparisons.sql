with comparisons as (
    {{ complexity_fit('comparisons') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
)

select
    comparisons.outcome_id,
    comparisons.method,
    comparisons.baseline_method,
    comparisons.split,
    comparisons.operation_year,
    {% for name in [
        'case_count', 'event_count', 'auc', 'baseline_auc',
        'auc_difference', 'auc_difference_lower', 'auc_difference_upper', 'delong_p',
        'nri', 'nri_lower', 'nri_upper', 'idi', 'idi_lower', 'idi_upper', 'r2', 'baseline_r2',
    ] %}
        {{ small_cell('comparisons.' ~ name, 'comparisons.case_count') }} as {{ name }},
    {% endfor %}
    if(comparisons.case_count < stg_settings.min_cell_size, 'small_cell', comparisons.status)
        as status
from comparisons
cross join stg_settings
order by comparisons.outcome_id, comparisons.method, comparisons.baseline_method, comparisons.split
