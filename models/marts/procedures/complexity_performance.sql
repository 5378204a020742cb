with performance as (
    {{ complexity_fit('performance') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
)

select
    performance.outcome_id,
    performance.method,
    performance.split,
    performance.operation_year,
    {% for name in ['case_count', 'event_count', 'auc', 'auc_lower', 'auc_upper', 'r2'] %}
        {{ small_cell('performance.' ~ name, 'performance.case_count') }} as {{ name }},
    {% endfor %}
    if(performance.case_count < stg_settings.min_cell_size, 'small_cell', performance.status)
        as status
from performance
cross join stg_settings
order by performance.outcome_id, performance.method, performance.split
