models:
  - name: hospital_benchmarks
    description: >
      One row for each outcome, period, percentile and method: top performance among hospitals'
      risk-adjusted odds ratios.
    config:
      meta: {headline: true}
    columns:
      - &outcome_id {name: outcome_id, data_type: varchar, description: The outcome.}
      - &period {name: period, data_type: varchar, description: "`all`, or a calendar year."}
      - &percentile {name: percentile, data_type: double, description: "The percentile of performance. 90 is the best tenth, so a low odds ratio."}
      - &method {name: method, data_type: varchar, description: "How the benchmark is set: `pm` or `hist`."}
      - &benchmark {name: benchmark, data_type: double, description: "The odds ratio to reach, against a typical hospital."}
      - {name: provider_count, data_type: bigint, description: Hospitals with a published odds ratio.}
      - {name: status, data_type: varchar, description: "`ok`, `too_little_information`, `no_variation` or `too_few_providers`."}

  - name: hospital_exceedances
    description: One row for each benchmark in `hospital_benchmarks` and hospital with an odds ratio.
    columns:
      - *outcome_id
      - *period
      - *percentile
      - *method
      - {name: provider_id, data_type: varchar, description: The hospital.}
      - {name: estimate, data_type: double, description: "Its shrunken odds ratio for `pm`, and its histogram estimate for `hist`."}
      - *benchmark
      - {name: meets_benchmark, data_type: boolean, description: Whether the estimate is at or under the benchmark.}
      - {name: meeting_probability, data_type: double, description: The posterior probability that its true odds ratio is.}
