with models as (
    {{ surgical_fit('models') }}
),

outcomes as (
    select * from {{ ref('stg_outcomes') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

split_rule as (
    select any_value(split_by) as split_by from {{ ref('int_surgical__cases') }}
)

select
    models.model_id,
    models.outcome_id,
    outcomes.outcome_name,
    {{ small_cell('models.case_count', 'models.case_count') }} as case_count,
    {{ small_cell('models.event_count', 'models.case_count') }} as event_count,
    models.hospital_count,
    models.hospital_sd,
    models.mean_risk,
    models.new_procedure_linear_risk,
    models.procedure_text,
    split_rule.split_by,
    models.status
from models
inner join outcomes on models.outcome_id = outcomes.outcome_id
cross join split_rule
cross join stg_settings
order by models.model_id, models.outcome_id
