with fitted as (
    {{ complexity_fit('scores') }}
),

codes as (
    select * from {{ ref('procedure_descriptions') }}
),

stg_settings as (
    select * from {{ ref('stg_settings') }}
),

scores as (
    select
        outcome_id,
        method,
        unnest(procedure_codes) as procedure_code,
        unnest(scores) as score,
        unnest(observed_counts) as observed_count
    from fitted
)

select
    scores.outcome_id,
    scores.method,
    scores.procedure_code,
    codes.procedure_description,
    codes.status as description_status,
    if(scores.observed_count < stg_settings.min_cell_size, null, scores.score) as score,
    if(scores.observed_count < stg_settings.min_cell_size, 'small_cell', 'ok') as status
from scores
inner join codes on scores.procedure_code = codes.procedure_code
cross join stg_settings
order by scores.outcome_id, scores.method, scores.procedure_code
