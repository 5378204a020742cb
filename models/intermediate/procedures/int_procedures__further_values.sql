{{ config(materialized='view') }}

with cases as (
    select
        case_id,
        {{ predictor_values('not is_in_risk_model') }} as predictor_values
    from {{ ref('stg_surgical_cases') }} as stg_surgical_cases  -- noqa: AL05
)

select
    case_id,
    predictor_values
from cases
where list_count(predictor_values) > 0
