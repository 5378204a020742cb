with stg_settings as (
    select * from {{ ref('stg_settings') }}
)

select
    events.encounter_id,
    {{ epoch_ms('events.event_at') }} as event_ms,
    coalesce(array_contains(stg_settings.ews_event_types, lower(events.event_type)), false)
    or {{ array_is_empty('stg_settings.ews_event_types') }} as is_selected
from {{ feed('deterioration_events') }} as events
cross join stg_settings
