with cases as (
    select * from {{ ref('int_surgical__cases') }}
),

profiles as (
    select * from {{ ref('int_surgical__profiles') }}
),

procedure_groups as (
    select * from {{ ref('stg_procedure_groups') }}
),

predictors as (
    select * from {{ ref('stg_predictors') }}
),

terms as (
    select * from {{ ref('risk_terms') }}
    where status = 'ok'
),

coefficients as (
    select * from {{ ref('risk_coefficients') }}
),

imputations as (
    {{ surgical_fit('imputations') }}
),

model_profiles as (
    select
        'universal' as model_id,
        profile_id
    from profiles
    union all
    select distinct
        procedure_groups.model_id,
        cases.profile_id
    from cases
    inner join procedure_groups on cases.procedure_code = procedure_groups.procedure_code
),

model_terms as (
    select
        terms.model_id,
        list(
            {
                'place': predictors.position,
                'is_linear': terms.level is null,
                'low': coalesce(terms.lower_bound, '-inf'),
                'high': coalesce(terms.upper_bound, 'inf')
            }
            order by terms.term_number
        ) as definitions
    from terms
    inner join predictors on terms.predictor_id = predictors.predictor_id
    group by terms.model_id
),

slopes as (
    select
        coefficients.model_id,
        coefficients.outcome_id,
        max(coefficients.estimate) filter (coefficients.term = 'intercept') as intercept,
        list(coefficients.estimate order by terms.term_number)
        filter (terms.term is not null) as estimates
    from coefficients
    left join terms on coefficients.model_id = terms.model_id and coefficients.term = terms.term
    group by coefficients.model_id, coefficients.outcome_id
),

-- noqa: disable=RF01
expanded as (
    select
        model_profiles.model_id,
        model_profiles.profile_id,
        list_transform(
            model_terms.definitions,
            lambda term: if(
                term.is_linear,
                profiles.predictor_values[term.place],
                (
                    profiles.predictor_values[term.place] >= term.low
                    and profiles.predictor_values[term.place] < term.high
                )::double
            )
        ) as term_values
    from model_profiles
    inner join profiles on model_profiles.profile_id = profiles.profile_id
    left join model_terms on model_profiles.model_id = model_terms.model_id
),

-- noqa: enable=RF01
known as (
    select
        model_id,
        profile_id,
        list_transform(term_values, lambda x: x is null) as is_missing,
        list_transform(term_values, lambda x: coalesce(x, 0)) as term_values
    from expanded
),

imputed as (
    select
        known.model_id,
        known.profile_id,
        imputations.term,
        imputations.intercept + list_dot_product(imputations.weights, known.term_values) as fitted,
        if(terms.level is null, fitted, least(1, greatest(0, fitted))) as term_value
    from known
    inner join imputations
        on known.model_id = imputations.model_id and known.is_missing = imputations.is_missing
    inner join terms on imputations.model_id = terms.model_id and imputations.term = terms.term
),

imputed_logits as (
    select
        imputed.model_id,
        imputed.profile_id,
        coefficients.outcome_id,
        sum(imputed.term_value * coefficients.estimate) as logit
    from imputed
    inner join coefficients
        on imputed.model_id = coefficients.model_id and imputed.term = coefficients.term
    group by imputed.model_id, imputed.profile_id, coefficients.outcome_id
)

select
    known.model_id,
    slopes.outcome_id,
    known.profile_id,
    round(
        slopes.intercept
        + coalesce(list_dot_product(slopes.estimates, known.term_values), 0)
        + coalesce(imputed_logits.logit, 0),
        10
    ) as patient_logit
from known
inner join slopes on known.model_id = slopes.model_id
left join imputed_logits
    on
        known.model_id = imputed_logits.model_id
        and known.profile_id = imputed_logits.profile_id
        and slopes.outcome_id = imputed_logits.outcome_id
