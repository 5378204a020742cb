description: How often each provider met each measure in a period.
key: [provider_id, measure_id, period_start, period_end]
on_conflict: stop
one_of: [[numerator, percent]]
columns:
  provider_id:
    description: The provider's id, kept exactly as written.
    required: true
  measure_id:
    description: The measure's id. It is published as the `measures` seed spells it.
    required: true
    derive: |
      coalesce((
          select measures.measure_id from feeds.measures
          where intake.loose_id(measures.measure_id) = intake.loose_id(provider_measures.measure_id)
      ), measure_id)
  denominator:
    type: integer
    description: The eligible cases.
    required: true
    if_blank: skipped
    minimum: 0
  numerator:
    type: integer
    description: The cases that the measure counts.
    strict: true
    minimum: 0
  percent:
    type: percent
    description: The rate as a percent, rounded or not. It is used only where there is no numerator.
    strict: true
    minimum: 0
    maximum: 100
    derive: if(numerator is null, percent, null)
  period_start:
    type: date
    description: The period's first day.
    strict: true
  period_end:
    type: date
    description: The period's last day.
    strict: true

rules:
  - rule: not_a_proportion
    action: skipped
    first: true
    description: The measure is in minutes, in words or on another scale.
    when: measure_id in (select measure_id from feeds.measures where unit <> 'proportion')
  - rule: not_benchmarked
    action: skipped
    first: true
    description: The measure's direction is `none`.
    when: measure_id in (select measure_id from feeds.measures where direction = 'none')
  - rule: unknown_direction
    action: skipped
    first: true
    description: The measure is not in the `measures` seed. A warning shows the line to add.
    when: provider_id is not null and measure_id not in (select measure_id from feeds.measures)
  - rule: numerator_over_denominator
    action: rejected
    column: numerator
    description: The numerator is larger than the denominator.
    when: numerator > denominator
  - rule: period_ends_before_it_starts
    action: rejected
    column: period_end
    description: The period's last day is before its first.
    when: period_end < period_start
  - rule: zero_denominator
    action: skipped
    column: denominator
    description: The provider had no eligible case.
    when: denominator = 0
  - rule: not_available
    action: skipped
    description: The row has neither a numerator nor a percent.
    when: numerator is null and percent is null
  - rule: total_row
    action: skipped
    description: >
      Its counts are the sums of the file's other rows for the measure and period, and either there
      are 10 or more of those or its id has a word such as `all`, `total` or `national`.
    when: |
      2 * denominator = sum(denominator) over (partition by _file, measure_id, period_start, period_end)
      and coalesce(
          2 * numerator = sum(numerator) over (partition by _file, measure_id, period_start, period_end),
          true
      )
      and count(nullif(denominator, 0)) over (partition by _file, measure_id, period_start, period_end)
          > if(regexp_matches(provider_id, '(?i)\b(all|overall|totals?|sum|national)\b'), 2, 10)

notices:
  - level: stop_if_empty
    query: from intake.unknown_directions('intake.provider_measures')
  - level: stop
    query: |
      with per_period as (
          select
              _file, measure_id, count(*) as row_count, max(percent) as highest,
              bool_or(percent not in (0, 1)) as has_fractions,
              -- 0.85% of 20 patients is nearer to none than to one.
              bool_or(percent > 0 and percent <= 1 and percent::double * denominator < 50)
                  as is_impossible,
              max(max(percent)) over (partition by _file, measure_id) as highest_in_measure,
              max(max(percent)) over (partition by _file) as highest_in_file
          from intake.provider_measures
          where _action is null and percent is not null and not _percent_has_sign
          group by _file, measure_id, period_start, period_end
      )
      select
          _file || ': percents of ' || string_agg(distinct measure_id, ', ' order by measure_id)
          || ' look like fractions, so 0.85 could mean 85% or 0.85%. Write the values with a % '
          || 'sign, or convert them in mapping.yml: `percent: percent::double * 100` for fractions, '
          || '`percent: percent || ''%''` for percents.'
      from per_period
      where is_impossible or (
          highest > 0 and highest <= 1 and (has_fractions or highest_in_file <= 1)
          and (highest_in_measure <= 1 or row_count >= 5)
      )
      group by _file order by _file
  - level: stop
    query: |
      with dated as (
          select
              provider_id, measure_id, _file,
              coalesce(period_start, period_end) as first_day,
              coalesce(period_end, period_start) as last_day,
              first_day || ' to ' || last_day || ' in ' || _file as period
          from intake.provider_measures, intake.settings
          where _action is null and pool_periods <> 'none'
      ),
      overlapping as (
          select *, lag(period) over in_order as earlier from dated
          window in_order as (
              partition by provider_id, measure_id order by first_day, last_day, _file
          )
          qualify first_day <= lag(last_day) over in_order
      )
      select
          'pool_periods would count patients twice: ' || count(distinct provider_id)
          || ' provider(s) have periods of ' || measure_id || ' that overlap, such as '
          || min(earlier || ' and ' || period)
          || '. Leave out the totals or rolling periods, or set pool_periods to none.'
      from overlapping group by measure_id order by measure_id limit 10
  - level: warning
    query: |
      select
          'pool_periods leaves ' || count(*) || ' row(s) of provider_measures as they are, '
          || 'because they have no period_start or period_end.'
      from feeds.provider_measures, intake.settings
      where pool_periods <> 'none' and period_start is null and period_end is null
      having count(*) > 0
  - level: warning
    query: |
      select
          count(*) || ' provider(s) with measures have no ' || name
          || ', so they are in none of its peer groups.'
      from (select distinct provider_id from feeds.provider_measures)
      left join feeds.providers using (provider_id)
      cross join (select unnest(peer_groups) as name from intake.settings)
      where attributes[name] is null
      group by name order by name
  - level: stop
    query: |
      with known as (
          select 'volume' as name union select unnest(map_keys(attributes)) from feeds.providers
      )
      select
          'The measure ' || measure_id || ' has the covariate ' || name
          || ', but no provider has a value for it. Add that column to a providers file, or use: '
          || (select string_agg(name, ', ' order by name) from known) || '.'
      from (select measure_id, unnest(intake.items(covariates)) as name from feeds.measures)
      where name not in (select name from known)
          and measure_id in (select measure_id from feeds.provider_measures)
      order by all
