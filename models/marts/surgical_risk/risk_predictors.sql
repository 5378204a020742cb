select
    predictor_id,
    predictor_name,
    type,
    levels,
    spellings,
    breaks,
    minimum,
    maximum,
    model_id
from {{ feed('predictors') }}
order by predictor_id
