-- `procedure_risks` for the patients' codes, with a labelled fallback for a code that it lacks.
with codes as (
    select distinct procedure_code from {{ ref('stg_surgical_cases') }}
)

select
    models.model_id,
    models.outcome_id,
    codes.procedure_code,
    known.procedure_description,
    coalesce(known.linear_risk, models.new_procedure_linear_risk) as linear_risk,
    coalesce(known.basis, 'unknown_code') as basis,
    known.mean_risk,
    known.risk_sd
from {{ ref('risk_models') }} as models
cross join codes
left join {{ ref('known_procedure_risks') }} as known
    on models.outcome_id = known.outcome_id and codes.procedure_code = known.procedure_code
where models.model_id = 'universal' and models.status = 'ok'
