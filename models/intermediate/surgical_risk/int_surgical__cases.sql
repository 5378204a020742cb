with cases as not materialized (
    select
        case_id,
        procedure_code,
        provider_id,
        split,
        year(operation_date) as operation_year,
        md5(coalesce(patient_id, case_id)) as patient_hash,
        {{ predictor_values('is_in_risk_model') }} as predictor_values,
        {{ outcome_values() }} as outcomes
    from {{ ref('stg_surgical_cases') }} as stg_surgical_cases  -- noqa: AL05
),

profiles as (
    select * from {{ ref('int_surgical__profiles') }}
),

years as (
    select
        operation_year,
        count(*) as case_count,
        count(split) as split_count
    from cases
    group by operation_year
),

split_rule as (
    select
        max(operation_year) as latest_year,
        case
            when sum(split_count) > 0 then 'split_column'
            when
                count(operation_year) > 1
                and arg_max(case_count, operation_year) / sum(case_count) between 0.1 and 0.5
                then 'latest_year'
            else 'patient_hash'
        end as split_by
    from years
)

select
    cases.case_id,
    cases.procedure_code,
    cases.provider_id,
    cases.operation_year,
    profiles.profile_id,
    cases.outcomes,
    split_rule.split_by,
    if(
        case split_rule.split_by
            when 'split_column' then cases.split = 'validation'
            when 'latest_year' then cases.operation_year = split_rule.latest_year
            else left(cases.patient_hash, 1) < '4'
        end,
        'validation',
        'train'
    ) as split,
    -- Other digits of the hash than the split's, so that every fold has both splits.
    ('0x' || right(cases.patient_hash, 8))::bigint % 5 as fold
from cases
inner join profiles on cases.predictor_values = profiles.predictor_values
cross join split_rule
-- A fixed order makes the fits' sums, and so their last digits, the same in every build.
order by profiles.profile_id, cases.case_id
