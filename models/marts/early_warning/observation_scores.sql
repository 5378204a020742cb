{{ config(materialized='view') }}

with stays as (
    select * from {{ ref('int_early_warning__stays') }}
),

signs as (  -- noqa: ST03
    select * from {{ ref('int_early_warning__signs') }}
),

names as (
    select distinct
        score_key,
        score_id
    from {{ ref('int_early_warning__cutoffs') }}
),

scores as (
    select
        score_key,
        stay_key,
        elapsed_ms,
        score,
        cast(null as boolean) as is_complete,
        {%- for sign in vital_signs() %}
            cast(null as int) as {{ sign }}_points,
        {%- endfor %}
        cast(null as boolean) as is_triggered
    from {{ ref('int_early_warning__external_observations') }}
    {%- for key, bands in banded_scores() %}
        union all
        select
            {{ key }} as score_key,
            stay_key,
            elapsed_ms,
            {{ total_points(bands) }} as score,
            {{ has_every_sign(bands) }} as is_complete,
            {%- for sign in vital_signs() %}
                {%- set sign_bands = bands | selectattr('sign', 'eq', sign) | list %}
                {{ sign_points(sign_bands) if sign_bands else 'null' }} as {{ sign }}_points,
            {%- endfor %}
            {{ is_triggered(bands) }} as is_triggered
        from signs
    {%- endfor %}
)

select
    stays.encounter_id,
    {{ from_epoch_ms('stays.admitted_ms + scores.elapsed_ms') }} as observed_at,
    names.score_id,
    scores.score,
    scores.is_complete,
    scores.is_triggered,
    {%- for sign in vital_signs() %}
        scores.{{ sign }}_points,
    {%- endfor %}
    {{ ratio('stays.event_ms - scores.elapsed_ms', 3600000) }} as hours_to_event
from scores
inner join names on scores.score_key = names.score_key
inner join stays on scores.stay_key = stays.stay_key
