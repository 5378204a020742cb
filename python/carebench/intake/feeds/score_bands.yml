description: >
  A banded early warning score's points for each range or level of each sign. Your rows for a
  `score_id` replace all of its shipped rows. A sign's bands must cover each valid value once.
kind: seed
key: [score_id, sign, minimum, maximum, level, spo2_scale, on_oxygen]
on_conflict: keep
columns:
  score_id:
    description: The score's name. It is published in lower case.
    required: true
    derive: lower(score_id)
  sign:
    type: category
    description: The sign that the band scores.
    required: true
    levels:
      respiratory_rate: []
      spo2: []
      on_oxygen: []
      systolic_bp: []
      heart_rate: []
      temperature_c: []
      consciousness: []
      gcs: []
  minimum:
    type: number
    description: The band's lowest value, in whole numbers or tenths of a degree. Blank is open.
  maximum:
    type: number
    description: The band's highest value. Blank is open.
  level:
    type: category
    description: In place of a range, the level of `consciousness` or `on_oxygen`.
    levels:
      alert: [a]
      confusion: [c]
      voice: [v]
      pain: [p]
      unresponsive: [u]
      "yes": ["y", "true", "1"]
      "no": ["n", "false", "0"]
  points:
    type: integer
    description: The points that the band adds.
    required: true
    minimum: -100
    maximum: 100
  is_trigger:
    type: yes_no
    description: >
      The band alone calls for help, as 3 points in one sign do in NEWS. A score with such bands
      is also evaluated as `<score_id>_or_trigger`.
  spo2_scale:
    type: integer
    description: The band applies only on this SpO2 scale.
    minimum: 1
    maximum: 2
  on_oxygen:
    type: yes_no
    description: The band applies only on oxygen, or only on air.

rules:
  - rule: superseded
    action: skipped
    first: true
    description: It is a shipped row of a score that you define.
    when: |
      starts_with(_file, 'seeds/')
      and score_id in (select score_id from intake.score_bands where not starts_with(_file, 'seeds/'))
  - rule: level_or_range_does_not_fit_the_sign
    action: rejected
    description: "`consciousness` and `on_oxygen` need one of their levels, and other signs a range."
    when: |
      case sign
          when 'consciousness' then coalesce(level, 'no') in ('yes', 'no')
          when 'on_oxygen' then coalesce(level, '') not in ('yes', 'no')
          else level is not null or minimum > maximum
      end or (level is not null and coalesce(minimum, maximum) is not null)

notices:
  - level: stop
    query: |
      select distinct
          'score_bands: ' || score_id || ' is the name of another score with its trigger. Rename it.'
      from feeds.score_bands
      where score_id in (select score_id || '_or_trigger' from feeds.score_bands where is_trigger)
  - level: stop
    query: |
      with ranges (sign, lowest, highest, steps) as (
          values ('respiratory_rate', 1, 100, 1), ('spo2', 20, 100, 1), ('systolic_bp', 20, 350, 1),
              ('heart_rate', 10, 350, 1), ('temperature_c', 25, 45, 10), ('gcs', 3, 15, 1)
      ),
      readings as (
          select sign, unnest(generate_series(lowest * steps, highest * steps)) / steps as value,
              null as level
          from ranges
          union all select 'on_oxygen', null, unnest(['yes', 'no'])
          union all
          select 'consciousness', null, unnest(['alert', 'confusion', 'voice', 'pain', 'unresponsive'])
      ),
      coverage as (
          select
              scored.score_id, readings.sign, readings.value, readings.level, scale, is_on_oxygen,
              count(bands.points) as band_count
          from (select distinct score_id, sign from feeds.score_bands) as scored
          inner join readings using (sign)
          cross join (values (1), (2)) as scales (scale)
          cross join (values (false), (true)) as gases (is_on_oxygen)
          left join feeds.score_bands as bands
              on bands.score_id = scored.score_id and bands.sign = scored.sign
              and bands.level is not distinct from readings.level
              and coalesce(value >= minimum, true) and coalesce(value <= maximum, true)
              and coalesce(spo2_scale = scale, true) and coalesce(on_oxygen = is_on_oxygen, true)
          group by all
      )
      select
          'score_bands: ' || score_id || ' has '
          || if(band_count = 0, 'no band', band_count || ' bands') || ' for ' || sign || ' '
          || coalesce(level, format('{:g}', value))
          || if(count(*) = 4, '', ' on SpO2 scale ' || min(scale) || ' and '
              || if(arg_min(is_on_oxygen, scale * 2 + is_on_oxygen::int), 'oxygen', 'air'))
          || '. Each value needs exactly one band, even for 0 points. '
          || 'A band includes both its minimum and its maximum.'
      from coverage
      -- A rejected row leaves a gap, and the gate names the row.
      where band_count <> 1 and not exists (from intake.score_bands where _action = 'rejected')
      group by score_id, sign, value, level, band_count
      qualify row_number() over (partition by score_id, sign, band_count order by value, level) = 1
      order by all
