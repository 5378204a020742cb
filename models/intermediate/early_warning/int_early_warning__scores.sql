{{ config(materialized='view') }}
{% set observations = ref('int_early_warning__observations') %}

with external_scores as (
    select * from {{ ref('int_early_warning__external_observations') }}
),

cutoffs as (
    select * from {{ ref('int_early_warning__cutoffs') }}
),

follow_ups as (
    select * from {{ ref('int_early_warning__follow_ups') }}
    where cohort = 'all'
),

scores as (
    select
        external_scores.score_key,
        external_scores.stay_key,
        external_scores.elapsed_ms,
        external_scores.score,
        cutoffs.step,
        cast(null as boolean) as is_complete
    from external_scores
    {{ join_highest_cutoff('external_scores', 'cutoffs') }}
    {%- for key, total, bands in banded_totals() %}
        union all
        select
            {{ key }} as score_key,
            stay_key,
            elapsed_ms,
            {{ total }} as score,
            cast({{ total }} - ({{ bands[0].lowest_score }}) as smallint) as step,
            is_complete_{{ bands[0].score_key }} as is_complete
        from {{ observations }}
    {%- endfor %}
)

select
    scores.score_key,
    follow_ups.horizon_key,
    scores.stay_key,
    scores.elapsed_ms,
    scores.score,
    scores.step,
    scores.is_complete,
    coalesce(scores.elapsed_ms >= follow_ups.due_from_ms, false) as is_due
from scores
inner join follow_ups on scores.stay_key = follow_ups.stay_key
where scores.elapsed_ms <= follow_ups.followed_ms
