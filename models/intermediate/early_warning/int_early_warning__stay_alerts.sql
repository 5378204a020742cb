{{ config(materialized='view') }}
{#- Not a CTE: an engine would store one that is read twice, at a row per score and moment. #}
{% set scores = ref('int_early_warning__scores') %}
{% set falling = 'partition by score_key, horizon_key, stay_key order by step desc' %}

with follow_ups as (
    select * from {{ ref('int_early_warning__follow_ups') }}
    where cohort = 'all'
),

settings as (
    select {{ each('ews_snooze_hours') }} as snooze_hours from {{ ref('stg_settings') }}
),

snoozes as (
    select
        snooze_hours,
        {{ hours_in_ms('snooze_hours') }} as snooze_ms
    from settings
    where snooze_hours > 0
),

step_counts as (
    select
        score_key,
        horizon_key,
        stay_key,
        step,
        count(*) as observation_count,
        count(case when is_due then 1 end) as due_count,
        min(case when is_due then elapsed_ms end) as first_due_ms
    from {{ scores }}
    group by score_key, horizon_key, stay_key, step
),

unsnoozed as (
    select
        score_key,
        horizon_key,
        stay_key,
        0 as snooze_hours,
        step,
        lead(step) over falling as step_below,
        cast(sum(observation_count) over so_far as bigint) as alert_count,
        cast(sum(due_count) over so_far as bigint) as true_alert_count,
        min(first_due_ms) over so_far as first_true_ms,
        cast(sum(due_count) over whole_stay as bigint) as due_count
    from step_counts
    window
        falling as ({{ falling }}),
        so_far as ({{ falling }} rows unbounded preceding),
        whole_stay as ({{ falling }} rows between unbounded preceding and unbounded following)
),

-- One sortable number holds an observation: its time, then 20 bits for its step.
series as (
    select
        score_key,
        horizon_key,
        stay_key,
        array_sort(array_agg((elapsed_ms << 20) + step)) as observations
    from {{ scores }}
    where exists (select 1 from snoozes)
    group by score_key, horizon_key, stay_key
),

split_series as (
    select
        series.score_key,
        series.horizon_key,
        series.stay_key,
        array_distinct({{ array_map('series.observations', 'cast(item & 1048575 as smallint)') }})
            as steps,
        snoozes.snooze_hours,
        snoozes.snooze_ms,
        case
            when follow_ups.due_from_ms is null then series.observations
            else {{ array_where('series.observations', 'item >> 20 < follow_ups.due_from_ms') }}
        end as early,
        case
            when follow_ups.due_from_ms is not null then
                {{ array_where('series.observations', 'item >> 20 >= follow_ups.due_from_ms') }}
        end as due
    from series
    inner join follow_ups
        on series.stay_key = follow_ups.stay_key and series.horizon_key = follow_ups.horizon_key
    cross join snoozes
),

replays as (
    select
        *,
        {{ each('steps') }} as step
    from split_series
),

before_due as (
    select
        *,
        {{ array_where('due', '(item & 1048575) >= step') }} as due_positives,
        {{ replay(array_where('early', '(item & 1048575) >= step'), 'cast(0 as bigint)') }}
            as early_state
    from replays
),

snoozed as (
    select
        *,
        coalesce({{ replay('due_positives', 'early_state') }}, early_state) as last_state
    from before_due
)

select * from unsnoozed
union all
select
    score_key,
    horizon_key,
    stay_key,
    snooze_hours,
    step,
    {{ array_max(array_where('steps', 'item < step')) }} as step_below,
    last_state & 1048575 as alert_count,
    (last_state & 1048575) - (early_state & 1048575) as true_alert_count,
    {{ array_min(array_where('due_positives', 'item >> 20 >= early_state >> 20')) }} >> 20
        as first_true_ms,
    0 as due_count
from snoozed
