with predictors as (
    select
        *,
        intake.items(model_id) as model_ids
    from {{ feed('predictors') }}
),

risk_models as (
    select list_append(list(distinct model_id), 'universal') as model_ids
    from {{ feed('procedure_groups') }}
)

select
    predictors.predictor_id,
    coalesce(predictors.predictor_name, predictors.predictor_id) as predictor_name,
    predictors.type,
    if(predictors.type = 'yes_no', ['no', 'yes'], intake.items(predictors.levels)) as levels,
    intake.items(predictors.breaks)::double[] as breaks,
    if(len(intake.items(predictors.breaks)) > 0, predictors.reference_value, null)
        as reference_value,
    predictors.minimum,
    predictors.maximum,
    coalesce(predictors.is_laboratory, false) as is_laboratory,
    predictors.model_ids,
    list_has_any(predictors.model_ids, risk_models.model_ids) as is_in_risk_model,
    row_number() over (order by is_in_risk_model desc, predictors.predictor_id asc)
        as position  -- noqa: RF04
from predictors
cross join risk_models
