with terms as (
    {{ surgical_fit('terms') }}
),

predictors as (
    select * from {{ ref('stg_predictors') }}
)

select
    terms.model_id,
    terms.term,
    terms.term_number,
    terms.predictor_id,
    predictors.predictor_name,
    predictors.type as predictor_type,
    predictors.minimum,
    predictors.maximum,
    terms.level,
    terms.lower_bound,
    terms.upper_bound,
    terms.is_reference,
    terms.mean,
    terms.status
from terms
inner join predictors on terms.predictor_id = predictors.predictor_id
order by terms.model_id, terms.term_number
