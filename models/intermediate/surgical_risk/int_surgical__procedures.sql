with cases as not materialized (
    select * from {{ ref('stg_surgical_cases') }}
),

procedures as (
    select
        procedure_code,
        min(procedure_description) as procedure_description,
        max(work_rvu) as work_rvu
    from {{ ref('stg_procedures') }}
    group by procedure_code
),

wordings as (
    select
        procedure_code,
        procedure_description,
        count(*) as case_count,
        max(work_rvu) as work_rvu
    from cases
    group by procedure_code, procedure_description
),

from_cases as (
    select
        procedure_code,
        first(procedure_description order by case_count desc, procedure_description asc)
        filter (procedure_description is not null) as procedure_description,
        max(work_rvu) as work_rvu
    from wordings
    group by procedure_code
)

select
    coalesce(procedures.procedure_code, from_cases.procedure_code) as procedure_code,
    coalesce(procedures.procedure_description, from_cases.procedure_description)
        as procedure_description,
    coalesce(procedures.work_rvu, from_cases.work_rvu) as work_rvu
from procedures
full join from_cases on procedures.procedure_code = from_cases.procedure_code
