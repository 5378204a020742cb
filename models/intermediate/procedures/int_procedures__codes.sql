with cases as not materialized (
    select * from {{ ref('stg_surgical_cases') }}
),

listed as (
    select * from {{ ref('stg_procedures') }}
),

procedures as (
    select * from {{ ref('int_surgical__procedures') }}
),

code_ranges as (
    select * from {{ ref('stg_code_ranges') }}
),

wordings as (
    select
        procedure_code,
        procedure_description,
        count(*) as case_count
    from cases
    group by procedure_code, procedure_description
    union all
    select
        procedure_code,
        procedure_description,
        0 as case_count
    from listed
),

codes as (
    select
        procedure_code,
        sum(case_count) as case_count,
        regexp_full_match(procedure_code, '[0-9]{5}') as has_five_digits,
        count(distinct regexp_replace(lower(procedure_description), '[^\pL\pN\pM]+', '', 'g'))
            as description_count
    from wordings
    group by procedure_code
),

code_system as (
    select
        coalesce(
            sum(has_five_digits::int * case_count) / nullif(sum(case_count), 0),
            avg(has_five_digits::int)
        ) > 0.5 as is_cpt
    from codes
),

numbered as (
    select
        codes.procedure_code,
        codes.description_count,
        code_system.is_cpt,
        if(code_system.is_cpt and codes.has_five_digits, codes.procedure_code, null)::bigint
            as code_number
    from codes
    cross join code_system
)

select
    numbered.procedure_code,
    procedures.procedure_description,
    procedures.work_rvu,
    numbered.description_count,
    numbered.code_number,
    coalesce(code_ranges.range_id, if(numbered.is_cpt, 'other', null)) as range_id
from numbered
inner join procedures on numbered.procedure_code = procedures.procedure_code
left join code_ranges
    on numbered.code_number between code_ranges.first_code and code_ranges.last_code
qualify
    row_number() over (
        partition by numbered.procedure_code
        order by code_ranges.last_code - code_ranges.first_code, code_ranges.first_code
    ) = 1
