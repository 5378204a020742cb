{% set min_case_count = 25 %}

with linear_risks as (
    {{ surgical_fit('procedures') }}
),

procedures as (
    select * from {{ ref('int_surgical__procedures') }}
),

cases as (
    select * from {{ ref('int_surgical__cases') }}
),

patient_logits as (
    select * from {{ ref('int_surgical__patient_logits') }}
    where model_id = 'universal'
),

slopes as (
    select * from {{ ref('risk_coefficients') }}
    where term = 'linear_risk'
),

case_risks as (
    select * from {{ ref('int_surgical__case_risks') }}
    where model_id = 'universal'
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

own_patients as (
    select
        outcome_id,
        procedure_code,
        avg(risk) as mean_risk,
        stddev_samp(risk) as risk_sd
    from case_risks
    group by outcome_id, procedure_code
),

-- Patients within 0.02 of a logit are scored together, at their mean.
patient_bins as (
    select
        patient_logits.outcome_id,
        count(*) as case_count,
        avg(patient_logits.patient_logit) as patient_logit
    from cases
    inner join patient_logits on cases.profile_id = patient_logits.profile_id
    group by patient_logits.outcome_id, floor(patient_logits.patient_logit / 0.02)
),

borrowed_risks as (
    select
        linear_risks.outcome_id,
        linear_risks.procedure_code,
        patient_bins.case_count,
        slopes.estimate * linear_risks.linear_risk as logit,
        slopes.estimate * linear_risks.as_new_linear_risk as as_new_logit,
        {{ expit('patient_bins.patient_logit + logit') }} as risk,
        {{ expit('patient_bins.patient_logit + as_new_logit') }} as as_new_risk
    from linear_risks
    inner join slopes on linear_risks.outcome_id = slopes.outcome_id
    inner join patient_bins on linear_risks.outcome_id = patient_bins.outcome_id
    cross join stg_settings
    where linear_risks.case_count < greatest({{ min_case_count }}, stg_settings.min_cell_size)
),

all_patients as (
    select
        outcome_id,
        procedure_code,
        weighted_avg(risk, case_count) as mean_risk,
        weighted_avg(risk * risk, case_count) - mean_risk ** 2 as risk_variance,
        weighted_avg(as_new_risk, case_count) as as_new_mean_risk,
        weighted_avg(as_new_risk * as_new_risk, case_count) - as_new_mean_risk ** 2
            as as_new_risk_variance
    from borrowed_risks
    group by outcome_id, procedure_code
)

select
    linear_risks.outcome_id,
    linear_risks.procedure_code,
    procedures.procedure_description,
    procedures.work_rvu,
    case
        when linear_risks.case_count not between 1 and stg_settings.min_cell_size - 1
            then linear_risks.case_count
    end as case_count,
    linear_risks.linear_risk,
    case
        when linear_risks.case_count >= {{ min_case_count }} then 'cases'
        when linear_risks.case_count > 0 and linear_risks.uses_words then 'few_cases_and_words'
        when linear_risks.case_count > 0 then 'few_cases'
        when linear_risks.uses_words then 'words'
        else 'average'
    end as basis,
    round(coalesce(all_patients.mean_risk, own_patients.mean_risk), 10) as mean_risk,
    round(coalesce(sqrt(abs(all_patients.risk_variance)), own_patients.risk_sd), 10) as risk_sd,
    linear_risks.as_new_linear_risk,
    case linear_risks.as_new_uses_words when true then 'words' when false then 'average' end
        as as_new_basis,
    round(all_patients.as_new_mean_risk, 10) as as_new_mean_risk,
    round(sqrt(abs(all_patients.as_new_risk_variance)), 10) as as_new_risk_sd
from linear_risks
inner join procedures on linear_risks.procedure_code = procedures.procedure_code
left join own_patients
    on
        linear_risks.outcome_id = own_patients.outcome_id
        and linear_risks.procedure_code = own_patients.procedure_code
left join all_patients
    on
        linear_risks.outcome_id = all_patients.outcome_id
        and linear_risks.procedure_code = all_patients.procedure_code
cross join stg_settings
order by linear_risks.outcome_id, linear_risks.procedure_code
