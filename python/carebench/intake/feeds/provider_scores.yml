description: >
  Each provider's result on a measure, with the standards that its payment points are scored against.
  All four numbers are on one scale, which may be any: a rate, a percent, a ratio or minutes.
key: [provider_id, measure_id, period_start, period_end]
on_conflict: stop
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
          where intake.loose_id(measures.measure_id) = intake.loose_id(provider_scores.measure_id)
      ), measure_id)
  performance:
    type: number
    may_be_percent: true
    description: The result to score.
    required: true
    if_blank: skipped
  baseline:
    type: number
    may_be_percent: true
    description: The provider's own earlier result. Without it there are no improvement points.
    strict: true
  threshold:
    type: number
    may_be_percent: true
    description: The result that earns the first achievement point.
    strict: true
  benchmark:
    type: number
    may_be_percent: true
    description: The result that earns all 10.
    strict: true
  period_start:
    type: date
    description: The period's first day.
    strict: true
  period_end:
    type: date
    description: The period's last day.
    strict: true

rules:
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
  - rule: only_some_have_a_percent_sign
    action: rejected
    description: The row mixes numbers such as `85%` and `0.8`, so its scale is unknown.
    when: |
      (baseline is not null and _baseline_has_sign <> _performance_has_sign)
      or (threshold is not null and _threshold_has_sign <> _performance_has_sign)
      or (benchmark is not null and _benchmark_has_sign <> _performance_has_sign)
  - rule: threshold_better_than_benchmark
    action: rejected
    column: threshold
    description: The standards run against the measure's direction.
    when: |
      (measure_id, sign(benchmark - threshold)) in (
          select (measure_id, if(direction = 'higher', -1, 1)) from feeds.measures
      )
  - rule: period_ends_before_it_starts
    action: rejected
    column: period_end
    description: The period's last day is before its first.
    when: period_end < period_start

notices:
  - level: stop_if_empty
    query: from intake.unknown_directions('intake.provider_scores')
