with performance as (
    {{ surgical_fit('performance') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
)

select
    performance.model_id,
    performance.outcome_id,
    performance.cohort,
    performance.split,
    {% for name in [
        'case_count', 'event_count', 'mean_risk', 'c_statistic', 'brier_score', 'null_brier_score',
        'calibration_slope', 'calibration_intercept',
    ] %}
        {{ small_cell('performance.' ~ name, 'performance.case_count') }} as {{ name }},
    {% endfor %}
    coalesce({{ small_cell('performance.status', 'performance.case_count') }}, 'small_cell')
        as status
from performance
cross join stg_settings
order by performance.model_id, performance.outcome_id, performance.cohort, performance.split
