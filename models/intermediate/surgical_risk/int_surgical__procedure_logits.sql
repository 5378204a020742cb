with procedures as (
    {{ surgical_fit('procedures') }}
),

procedure_groups as (
    select * from {{ ref('stg_procedure_groups') }}
),

coefficients as (
    select * from {{ ref('risk_coefficients') }}
)

select
    procedures.model_id,
    procedures.outcome_id,
    procedures.procedure_code,
    procedures.linear_risk * coefficients.estimate as procedure_logit
from procedures
inner join coefficients
    on procedures.outcome_id = coefficients.outcome_id and coefficients.term = 'linear_risk'
union all
select
    procedure_groups.model_id,
    coefficients.outcome_id,
    procedure_groups.procedure_code,
    -- The reference subtype has no coefficient.
    sum(if(coefficients.term = 'subtype=' || procedure_groups.subtype, coefficients.estimate, 0))
        as procedure_logit
from procedure_groups
inner join coefficients on procedure_groups.model_id = coefficients.model_id
group by procedure_groups.model_id, coefficients.outcome_id, procedure_groups.procedure_code
