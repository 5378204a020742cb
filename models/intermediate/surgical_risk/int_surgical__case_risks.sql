{{ config(materialized='view') }}

with cases as (
    select * from {{ ref('int_surgical__cases') }}
),

patient_logits as (
    select * from {{ ref('int_surgical__patient_logits') }}
),

procedure_logits as (
    select * from {{ ref('int_surgical__procedure_logits') }}
)

select
    procedure_logits.model_id,
    procedure_logits.outcome_id,
    cases.case_id,
    cases.procedure_code,
    {{ expit('patient_logits.patient_logit + procedure_logits.procedure_logit') }} as risk
from cases
inner join procedure_logits on cases.procedure_code = procedure_logits.procedure_code
inner join patient_logits
    on
        cases.profile_id = patient_logits.profile_id
        and procedure_logits.model_id = patient_logits.model_id
        and procedure_logits.outcome_id = patient_logits.outcome_id
