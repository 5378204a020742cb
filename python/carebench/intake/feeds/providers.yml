description: Providers' names and attributes. A provider elsewhere needs no row here.
kind: lookup
key: [provider_id]
has_attributes: true
columns:
  provider_id:
    description: The provider's id, kept exactly as written.
    required: true
  provider_name:
    description: The name to show.

notices:
  - level: stop
    query: |
      with known as (select distinct unnest(map_keys(attributes)) as name from feeds.providers)
      select
          'peer_groups names ' || name || ', but no provider has a value for it. ' || coalesce(
              'Use: ' || (select string_agg(name, ', ' order by name) from known) || '.',
              'Add a providers file with the columns provider_id and ' || name || '.'
          )
      from (select unnest(peer_groups) as name from intake.settings)
      where name not in (select name from known)
