{% set two_days = 2 * 86400000 %}
{% set ten_months = 300 * 86400000 %}
{% set needs_times -%}
    (
        select count(*) from encounters
        where coalesce(encounters.discharged_ms - encounters.admitted_ms >= {{ ten_months }}, true)
    ) > 0
{%- endset %}

with encounters as (
    select * from {{ ref('stg_encounters') }}
),

settings as (
    select {{ epoch_ms('ews_data_end') }} as stated_end_ms from {{ ref('stg_settings') }}
),

first_events as (
    select
        encounter_id,
        min(event_ms) as event_ms
    from {{ ref('stg_deterioration_events') }}
    where is_selected
    group by encounter_id
),

-- Only open and very long stays need these, so without one the scan is skipped.
observation_times as (
    select
        encounter_id,
        observed_ms
    from {{ ref('stg_vitals') }}
    where {{ needs_times }}
    union all
    select
        encounter_id,
        observed_ms
    from {{ ref('stg_external_scores') }}
    where {{ needs_times }}
),

-- The 99.9th percentile, rounded down so that even in a small extract it is not the latest time.
-- Counting by the hour first means that only one hour's times are sorted.
hours as (
    select
        floor(observed_ms / 3600000) as hour_number,
        count(*) as time_count
    from observation_times
    group by hour_number
),

placed_hours as (
    select
        hour_number,
        time_count,
        ceil((sum(time_count) over () - 1) / 1000) + 1 + time_count
        - sum(time_count) over (order by hour_number desc) as wanted_place
    from hours
),

last_hour as (
    select
        observation_times.observed_ms,
        placed_hours.wanted_place,
        row_number() over (order by observation_times.observed_ms desc) as place
    from observation_times
    inner join placed_hours
        on floor(observation_times.observed_ms / 3600000) = placed_hours.hour_number
    where placed_hours.wanted_place between 1 and placed_hours.time_count
),

data_end as (
    select
        coalesce(
            (select settings.stated_end_ms from settings),
            (
                select min(last_hour.observed_ms) from last_hour
                where last_hour.place <= last_hour.wanted_place
            ),
            (select max(encounters.admitted_ms) from encounters)
        ) as end_ms
),

last_observations as (
    select
        observation_times.encounter_id,
        max(observation_times.observed_ms) as observed_ms
    from observation_times
    inner join data_end on observation_times.observed_ms <= data_end.end_ms
    group by observation_times.encounter_id
),

-- A mistyped year would add patient-days, so ten silent months at either end of a stay are cut.
long_stays as (
    select
        encounters.encounter_id,
        least(min(observation_times.observed_ms), min(first_events.event_ms)) as first_ms,
        greatest(
            max(observation_times.observed_ms),
            max(first_events.event_ms),
            max(encounters.admitted_ms)
        ) as last_ms
    from encounters
    left join first_events
        on
            encounters.encounter_id = first_events.encounter_id
            and encounters.discharged_ms >= first_events.event_ms
    left join observation_times
        on
            encounters.encounter_id = observation_times.encounter_id
            and observation_times.observed_ms
            between encounters.admitted_ms and encounters.discharged_ms
    where encounters.discharged_ms - encounters.admitted_ms >= {{ ten_months }}
    group by encounters.encounter_id
),

silences as (
    select
        encounters.*,
        case
            when long_stays.first_ms - encounters.admitted_ms >= {{ ten_months }}
                then long_stays.first_ms
        end as first_ms,
        case
            when encounters.discharged_ms - long_stays.last_ms >= {{ ten_months }}
                then long_stays.last_ms
        end as last_ms
    from encounters
    left join long_stays on encounters.encounter_id = long_stays.encounter_id
),

trimmed as (
    select
        encounter_id,
        patient_id,
        attributes,
        coalesce(first_ms, admitted_ms) as admitted_ms,
        coalesce(last_ms, discharged_ms) as discharged_ms,
        coalesce(first_ms, last_ms) is not null as is_trimmed
    from silences
),

activity as (
    select
        trimmed.*,
        first_events.event_ms,
        data_end.end_ms,
        coalesce(trimmed.discharged_ms > settings.stated_end_ms, false) as outlasts_extract,
        greatest(
            trimmed.admitted_ms,
            last_observations.observed_ms,
            case when first_events.event_ms <= data_end.end_ms then first_events.event_ms end
        ) as last_seen_ms
    from trimmed
    cross join settings
    cross join data_end
    left join first_events on trimmed.encounter_id = first_events.encounter_id
    left join last_observations on trimmed.encounter_id = last_observations.encounter_id
),

closed as (
    select
        *,
        coalesce(
            discharged_ms, case when last_seen_ms <= end_ms - {{ two_days }} then last_seen_ms end
        ) as closed_ms
    from activity
),

stays as (
    select
        encounter_id,
        patient_id,
        attributes,
        admitted_ms,
        is_trimmed,
        discharged_ms is null and closed_ms is not null as is_closed_as_silent,
        closed_ms is null or outlasts_extract as is_open,
        coalesce(closed_ms, end_ms) - admitted_ms as length_ms,
        case when event_ms <= coalesce(closed_ms, event_ms) then event_ms - admitted_ms end
            as event_ms,
        end_ms - admitted_ms as end_ms
    from closed
)

select
    cast(row_number() over (order by encounter_id) as int) as stay_key,
    encounter_id,
    patient_id,
    attributes,
    admitted_ms,
    is_trimmed,
    is_closed_as_silent,
    is_open,
    length_ms,
    event_ms,
    least(length_ms, event_ms - 1) as last_at_risk_ms,
    case when bool_or(is_open) over () then end_ms end as end_ms
from stays
