with coefficients as (
    {{ surgical_fit('coefficients') }}
)

select
    model_id,
    outcome_id,
    term,
    estimate,
    standard_error
from coefficients
order by model_id, outcome_id, term
