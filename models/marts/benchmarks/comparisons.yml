models:
  - name: funnel_limits
    description: >
      One row for each population and provider: its point in a funnel plot, and the control limits
      at its denominator. Sort by denominator to draw them as lines.
    columns:
      - &population_id {name: population_id, data_type: varchar, description: "The measure, period and peer group as one stable key."}
      - &measure_id {name: measure_id, data_type: varchar, description: The measure's id.}
      - &period_start {name: period_start, data_type: date, description: "The period's first day, or NULL if the input has none."}
      - &period_end {name: period_end, data_type: date, description: "The period's last day, or NULL if the input has none."}
      - &peer_group {name: peer_group, data_type: varchar, description: "The providers compared. `all`, or an attribute and its value, such as `state=AL`."}
      - &provider_id {name: provider_id, data_type: varchar, description: The provider's id.}
      - {name: direction, data_type: varchar, description: "`higher` or `lower`: which way is better."}
      - {name: denominator, data_type: bigint, description: Patients or opportunities.}
      - &raw_rate {name: raw_rate, data_type: double, description: The numerator over the denominator.}
      - {name: pooled_rate, data_type: double, description: "The funnel's centre line: the rate of all the population's patients."}
      - {name: z_score, data_type: double, description: "The distance from the centre in standard deviations, allowing for overdispersion."}
      - {name: limit_95_lower, data_type: double, description: "The lower 95% limit at this denominator, widened for overdispersion."}
      - {name: limit_95_upper, data_type: double, description: "The upper 95% limit at this denominator, widened for overdispersion."}
      - {name: unadjusted_95_lower, data_type: double, description: "The lower 95% limit that chance alone would give."}
      - {name: unadjusted_95_upper, data_type: double, description: "The upper 95% limit that chance alone would give."}
      - {name: outlier_95, data_type: varchar, description: "`high` or `low` if the rate is outside the widened 95% limits, otherwise `none`."}
      - {name: limit_998_lower, data_type: double, description: "The lower 99.8% limit at this denominator, widened for overdispersion."}
      - {name: limit_998_upper, data_type: double, description: "The upper 99.8% limit at this denominator, widened for overdispersion."}
      - {name: unadjusted_998_lower, data_type: double, description: "The lower 99.8% limit that chance alone would give."}
      - {name: unadjusted_998_upper, data_type: double, description: "The upper 99.8% limit that chance alone would give."}
      - {name: outlier_998, data_type: varchar, description: "`high` or `low` if the rate is outside the widened 99.8% limits, otherwise `none`."}
      - {name: status, data_type: varchar, description: "`ok`, or `one_provider` where there is nobody to compare with."}

  - name: provider_points
    config: {meta: {headline: true}}
    description: >
      One row for each population, provider and method: the points of Medicare's Hospital
      Value-Based Purchasing. A `supplied` row has the `population_id` of its measure and period,
      which is in `populations` only if `provider_measures` has them too.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *provider_id
      - {name: method, data_type: varchar, description: "The benchmark method that sets the standards, or `supplied` for those in `provider_scores`."}
      - {name: performance, data_type: double, description: "The result that is scored: the raw rate, or as supplied."}
      - {name: baseline, data_type: double, description: "The provider's result in the period before, if it has one."}
      - {name: threshold, data_type: double, description: The result that earns the first achievement point.}
      - {name: benchmark, data_type: double, description: The result that earns all 10.}
      - {name: achievement_points, data_type: bigint, description: "0 to 10, from the threshold to the benchmark."}
      - {name: improvement_points, data_type: bigint, description: "0 to 9, from the baseline to the benchmark. NULL without a baseline."}
      - {name: measure_points, data_type: bigint, description: The larger of the two.}
      - {name: basis, data_type: varchar, description: "Where the standards come from: `earlier_period`, `supplied`, or `same_period` if there is no earlier one."}
      - {name: standards_population_id, data_type: varchar, description: The population whose benchmarks are the standards. NULL if they were supplied.}
      - name: status
        data_type: varchar
        description: >
          `ok`, or why there are no points: the status of the missing benchmark, `no_standards`
          or `needs_percentiles_50_and_90`.

  - name: provider_changes
    description: >
      One row for each population and provider that also has a result in the period before.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *provider_id
      - &previous_population_id {name: previous_population_id, data_type: varchar, description: The population of the period before.}
      - *raw_rate
      - {name: previous_raw_rate, data_type: double, description: The raw rate in the period before.}
      - {name: raw_change, data_type: double, description: This period's raw rate less that one.}
      - {name: raw_change_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: raw_change_upper, data_type: double, description: The upper end of its 95% interval.}
      - &trend {name: trend, data_type: varchar, description: "`better` or `worse` if that interval excludes 0, otherwise `unclear`."}
      - {name: posterior_change, data_type: double, description: This period's posterior mean less that of the period before.}
      - {name: posterior_change_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: posterior_change_upper, data_type: double, description: The upper end of its 95% interval.}
      - {name: status, data_type: varchar, description: "`ok`, or why one of the periods has no model and so there is no `posterior_change`."}

  - name: benchmark_changes
    description: One row for each population that has a period before it, percentile and method.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - {name: percentile, data_type: double, description: "The percentile of performance. 90 is the best tenth in either direction."}
      - {name: method, data_type: varchar, description: "How the benchmark is set: `raw`, `raw_10`, `abc`, `comp`, `pm` or `hist`."}
      - *previous_population_id
      - {name: benchmark, data_type: double, description: This period's benchmark.}
      - {name: previous_benchmark, data_type: double, description: That of the period before.}
      - {name: benchmark_change, data_type: double, description: The first less the second.}
      - {name: benchmark_change_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: benchmark_change_upper, data_type: double, description: The upper end of its 95% interval.}
      - *trend
      - {name: status, data_type: varchar, description: "`ok`, the status of a missing benchmark, or `too_few_providers` for an interval."}
