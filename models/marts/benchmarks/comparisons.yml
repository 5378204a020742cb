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
