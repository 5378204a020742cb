-- The risks in `case_risks` and `case_group_risks`, beside what a reader needs to judge them.
with risks as (
    select
        case_id,
        'universal' as model_id,
        outcome_id,
        risk,
        risk_sas2,
        risk_sas3
    from {{ ref('case_risks') }}
    union all by name
    select * from {{ ref('case_group_risks') }}
),

profile_terms as (
    select
        terms.*,
        profiles.profile_id,
        profiles.predictor_values[predictors.position] as given
    from {{ ref('risk_terms') }} as terms
    inner join {{ ref('stg_predictors') }} as predictors
        on terms.predictor_id = predictors.predictor_id
    cross join {{ ref('int_surgical__profiles') }} as profiles
),

caveats as (
    select
        model_id,
        profile_id,
        list(predictor_id) filter (given is null and status = 'ok') as imputed,
        list(predictor_id) filter (
            given >= coalesce(lower_bound, '-inf') and given < coalesce(upper_bound, 'inf')
            and status not in ('ok', 'reference')
        ) as ignored
    from profile_terms
    group by model_id, profile_id
)

select
    risks.case_id,
    risks.model_id,
    risks.outcome_id,
    models.outcome_name,
    cases.procedure_code,
    procedures.procedure_description,
    risks.risk,
    if(risks.model_id = 'universal', procedures.mean_risk, null) as mean_risk,
    if(procedures.mean_risk is null, null, risks.risk_sas2) as risk_sas2,
    if(procedures.mean_risk is null, null, risks.risk_sas3) as risk_sas3,
    if(risks.model_id = 'universal', procedures.basis, 'procedure_group') as basis,
    array_to_string(list_sort(list_distinct(caveats.imputed)), '|') as imputed_predictors,
    array_to_string(list_sort(caveats.ignored), '|') as ignored_predictors,
    builds.is_demo,
    builds.build_id
from risks
inner join {{ ref('int_surgical__cases') }} as cases on risks.case_id = cases.case_id
inner join {{ ref('risk_models') }} as models
    on risks.model_id = models.model_id and risks.outcome_id = models.outcome_id
left join {{ ref('procedure_risks') }} as procedures
    on risks.outcome_id = procedures.outcome_id and cases.procedure_code = procedures.procedure_code
left join caveats on risks.model_id = caveats.model_id and cases.profile_id = caveats.profile_id
cross join {{ ref('builds') }} as builds
order by risks.case_id, risks.model_id <> 'universal', risks.model_id, risks.outcome_id
