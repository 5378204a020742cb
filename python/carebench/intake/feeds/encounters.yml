description: Hospital stays, on which early warning scores are evaluated.
key: [encounter_id]
has_attributes: true
columns:
  encounter_id:
    description: The stay's id.
    required: true
  admitted_at:
    type: timestamp
    description: When the stay began.
    required: true
  discharged_at:
    type: timestamp
    description: When the stay ended. Blank, or in the year 9999, while the patient is in hospital.
    strict: true
    derive: if(year(discharged_at) >= 9999, null, discharged_at)
  patient_id:
    description: The patient's id. With it, `min_cell_size` counts patients and not stays.

rules:
  - rule: discharged_before_admitted
    action: rejected
    column: discharged_at
    description: The stay ends before it begins.
    when: discharged_at < admitted_at
  - rule: placeholder_date
    action: rejected
    description: The stay begins in 1900 or earlier, or lasts over 50 years.
    when: year(admitted_at) <= 1900 or year(discharged_at) - year(admitted_at) > 50

notices:
  - level: stop
    query: |
      with cohorts as (
          select distinct name || ' ' || attributes[name] as cohort
          from feeds.encounters
          cross join (select unnest(ews_cohorts) as name from intake.settings)
      )
      select
          'A cohort of encounters is spelled ' || min(cohort) || ' and ' || max(cohort)
          || '. Use one spelling, or lower() in mapping.yml.'
      from cohorts group by lower(cohort) having count(cohort) > 1
  - level: stop
    query: |
      with known as (
          select distinct unnest(map_keys(attributes)) as name from feeds.encounters
      )
      select
          'ews_cohorts names ' || name || ', but no encounter has a value for it. '
          || coalesce('Use: ' || (select string_agg(name, ', ' order by name) from known) || '.',
              'Add it as a column of encounters.')
      from (select unnest(ews_cohorts) as name from intake.settings)
      where name not in (from known) and exists (from feeds.encounters)
