with scores as (
    select * from {{ ref('stg_external_scores') }}
),

stays as (
    select * from {{ ref('int_early_warning__stays') }}
),

score_keys as (
    select
        score_id,
        cast(-row_number() over (order by score_id) as int) as score_key
    from scores
    group by score_id
)

select
    score_keys.score_key,
    scores.score_id,
    stays.stay_key,
    scores.observed_ms - stays.admitted_ms as elapsed_ms,
    scores.score
from scores
inner join score_keys on scores.score_id = score_keys.score_id
inner join stays on scores.encounter_id = stays.encounter_id
where {{ is_at_risk('scores.observed_ms - stays.admitted_ms') }}
