description: >
  The outcomes that a score should warn of, such as cardiac arrest, unplanned ICU transfer or death.
key: [encounter_id, event_at, event_type]
columns:
  encounter_id:
    description: The stay's id.
    required: true
  event_at:
    type: timestamp
    description: When the event happened.
    required: true
  event_type:
    description: Its kind, which `ews_event_types` can select. Case is ignored.

rules:
  - rule: unknown_encounter
    action: rejected
    column: encounter_id
    description: No kept row of `encounters` has this id.
    when: (encounter_id in (select encounter_id from feeds.encounters)) is not true
  - rule: outside_the_stay
    action: skipped
    column: event_at
    description: The event is before admission or after discharge.
    when: |
      exists (
          from feeds.encounters
          where encounters.encounter_id = deterioration_events.encounter_id
              and (event_at < admitted_at or event_at > discharged_at)
      )

notices:
  - level: stop
    query: |
      with moments as (
          select 'event_at' as name, event_at as moment from intake.deterioration_events
          union all
          select 'discharged_at', discharged_at from feeds.encounters
          where exists (from intake.deterioration_events where _rule = 'outside_the_stay')
      )
      select
          'Every ' || name || ' is at midnight, as if it had no time of day, which would put events '
          || 'outside their stays. Export the times, or choose one in mapping.yml: `' || name
          || ': ' || name || ' || '' 23:59''`.'
      from moments, intake.settings
      group by name
      having count(moment) >= 5
          and bool_and(epoch(moment at time zone 'UTC' at time zone time_zone) % 86400 = 0)
      order by name
  - level: warning
    query: |
      select 'ews_event_types names ' || name || ', but no deterioration event has that type.'
      from (select unnest(ews_event_types) as name from intake.settings)
      where exists (from feeds.encounters)
          and not exists (from feeds.deterioration_events where lower(event_type) = name)
  - level: warning
    query: |
      select 'There are encounters but no deterioration events, so only alert rates are reported.'
      where exists (from feeds.encounters) and not exists (from feeds.deterioration_events)
