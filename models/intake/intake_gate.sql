with notices as (
    select * from {{ ref('intake_notices') }}
),

expectations as (
    select * from {{ ref('intake_expectations') }}
),

problems as (
    select message from notices
    where level = 'stop'
    union all
    select message from expectations
    where not is_met
)

select
    case
        when count(*) = 0 then true
        else error('The input cannot be used.' || chr(10) || string_agg(message, chr(10)))
    end as is_open
from problems
