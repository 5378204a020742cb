with predictors as (
    {{ complexity_fit('predictors') }}
)

select
    outcome_id,
    method,
    predictor_id,
    dropped_at_step is null as is_kept,
    dropped_at_step,
    wald_statistic,
    degrees_of_freedom,
    wald_p
from predictors
order by outcome_id, method, predictor_id
