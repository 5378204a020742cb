{{ config(materialized='view') }}

with risks as (
    select * from {{ ref('int_surgical__case_risks') }}
    where model_id = 'universal'
),

procedures as (
    select * from {{ ref('procedure_risks') }}
)

select
    risks.case_id,
    risks.outcome_id,
    risks.procedure_code,
    risks.risk,
    least(1, greatest(risks.risk, procedures.mean_risk + procedures.risk_sd)) as risk_sas2,
    least(1, greatest(risks.risk, procedures.mean_risk + 2 * procedures.risk_sd)) as risk_sas3
from risks
inner join procedures
    on risks.outcome_id = procedures.outcome_id and risks.procedure_code = procedures.procedure_code
