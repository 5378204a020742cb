{{ config(materialized='view') }}

select
    case_id,
    model_id,
    outcome_id,
    risk
from {{ ref('int_surgical__case_risks') }}
where model_id <> 'universal'
