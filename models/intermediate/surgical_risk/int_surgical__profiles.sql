with profiles as (
    select distinct {{ predictor_values('is_in_risk_model') }} as predictor_values
    from {{ ref('stg_surgical_cases') }} as stg_surgical_cases  -- noqa: AL05
)

select
    row_number() over (order by predictor_values) - 1 as profile_id,
    predictor_values
from profiles
