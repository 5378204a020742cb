with stays as (
    select * from {{ ref('int_early_warning__stays') }}
),

horizons as (
    select {{ each('ews_horizon_hours') }} as horizon_hours from {{ ref('stg_settings') }}
),

timed_rows as (
    select
        'vitals' as feed,
        encounter_id,
        observed_ms
    from {{ ref('stg_vitals') }}
    union all
    select
        'external_scores' as feed,
        encounter_id,
        observed_ms
    from {{ ref('stg_external_scores') }}
),

placed_rows as (
    select
        timed_rows.feed,
        case
            when {{ is_at_risk('timed_rows.observed_ms - stays.admitted_ms') }} then 'at_risk'
            when timed_rows.observed_ms - stays.admitted_ms between 0 and stays.length_ms
                then 'at_or_after_the_first_event'
            when stays.is_open and timed_rows.observed_ms >= stays.admitted_ms
                then 'after_the_data_end'
            else 'outside_the_stay'
        end as reason
    from timed_rows
    inner join stays on timed_rows.encounter_id = stays.encounter_id
),

row_counts as (
    select
        feed,
        reason,
        count(*) as row_count
    from placed_rows
    group by feed, reason
),

moments as (
    select
        coalesce(sum(row_count), 0) as used_count,
        sum(row_count - 1) as merged_count,
        count(case when has_differing_values then 1 end) as differing_count
    from {{ ref('int_early_warning__observations') }}
),

-- Each stay gives at most one event, and none if it was closed before them.
events as (
    select
        count(case when not is_selected then 1 end) as other_type_count,
        count(case when is_selected then 1 end)
        - (select count(stays.event_ms) from stays) as later_count
    from {{ ref('stg_deterioration_events') }}
),

used_rows as (
    select
        'vitals' as feed,
        stay_key,
        elapsed_ms
    from {{ ref('int_early_warning__observations') }}
    union all
    select
        'external_scores' as feed,
        stay_key,
        elapsed_ms
    from {{ ref('int_early_warning__external_observations') }}
    union all
    select
        'deterioration_events' as feed,
        stay_key,
        event_ms as elapsed_ms
    from stays
    union all
    select
        'encounters' as feed,
        stay_key,
        0 as elapsed_ms
    from stays
),

cut_rows as (
    select
        used_rows.feed,
        horizons.horizon_hours,
        count(*) as row_count
    from used_rows
    inner join stays on used_rows.stay_key = stays.stay_key
    cross join horizons
    where
        stays.end_ms is not null
        and used_rows.elapsed_ms > stays.end_ms - {{ hours_in_ms('horizons.horizon_hours') }}
    group by used_rows.feed, horizons.horizon_hours
),

{% set single_counts = [
    ('vitals', 'merged', 'same_moment_as_another_row', 'merged_count', 'moments'),
    ('vitals', 'merged', 'moments_with_differing_values', 'differing_count', 'moments'),
    ('deterioration_events', 'left_out', 'type_not_selected', 'other_type_count', 'events'),
    ('deterioration_events', 'left_out', 'after_the_time_at_risk', 'later_count', 'events'),
    ('encounters', 'closed', 'open_but_silent_for_two_days',
        'sum(if(is_closed_as_silent, 1, 0))', 'stays'),
    ('encounters', 'cut', 'silent_for_300_days_at_an_end', 'sum(if(is_trimmed, 1, 0))', 'stays'),
    ('encounters', 'cut', 'open_at_the_data_end', 'sum(if(is_open, 1, 0))', 'stays'),
] %}
adjustments as (
    select
        row_counts.feed,
        'left_out' as action,
        if(row_counts.reason = 'at_risk', 'no_valid_sign', row_counts.reason) as reason,
        cast(null as double) as horizon_hours,
        row_counts.row_count
        - case when row_counts.reason = 'at_risk' then moments.used_count else 0 end as row_count
    from row_counts
    cross join moments
    where row_counts.reason != 'at_risk' or row_counts.feed = 'vitals'
    union all
    select
        feed,
        'left_out' as action,
        'within_a_horizon_of_the_data_end' as reason,
        horizon_hours,
        row_count
    from cut_rows
    {%- for feed, action, reason, count, source in single_counts %}
        union all
        select
            '{{ feed }}' as feed,
            '{{ action }}' as action,
            '{{ reason }}' as reason,
            null as horizon_hours,
            {{ count }} as row_count
        from {{ source }}
    {%- endfor %}
)

select
    feed,
    action,
    reason,
    horizon_hours,
    cast(row_count as bigint) as row_count
from adjustments
where row_count > 0
order by feed, action, reason, horizon_hours
