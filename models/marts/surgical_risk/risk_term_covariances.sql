with covariances as (
    {{ surgical_fit('covariances') }}
)

select
    model_id,
    term,
    other_term,
    covariance
from covariances
order by model_id, term, other_term
