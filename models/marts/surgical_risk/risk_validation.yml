models:
  - name: risk_performance
    description: >
      One row for each model, outcome, cohort and split that has cases. Every figure is for the
      model fitted on training cases alone.
    config:
      meta: {headline: true}
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - name: cohort
        data_type: varchar
        description: >
          `all`, a procedure group, or a group at one level of its own predictor, such as
          `colectomy: indication=neoplasm`.
      - {name: split, data_type: varchar, description: "`validation` is out of sample. `train` flatters the model."}
      - {name: case_count, data_type: bigint, description: Cases whose outcome is known.}
      - {name: event_count, data_type: bigint, description: Those with the outcome.}
      - {name: mean_risk, data_type: double, description: Their mean predicted risk.}
      - name: c_statistic
        data_type: double
        description: >
          The chance that a case with the outcome has a higher risk than one without. Ties count as
          half.
      - {name: brier_score, data_type: double, description: The mean squared difference between risk and outcome.}
      - {name: null_brier_score, data_type: double, description: The Brier score of giving every case this row's observed rate.}
      - {name: calibration_slope, data_type: double, description: "1 is ideal. Under 1, risks are too extreme."}
      - {name: calibration_intercept, data_type: double, description: "0 is ideal. Over 0, risks run low."}
      - name: status
        data_type: varchar
        description: >
          `ok`, `small_cell`, `too_few_events`, `no_finite_slope`, or `not_converged`.
    data_tests:
      - unique_key: {arguments: {columns: [model_id, outcome_id, cohort, split]}}

  - name: risk_calibration
    description: >
      Observed against predicted on validation cases: one row for each model, outcome, cohort and
      group. A group under `min_cell_size` has no row.
    columns:
      - {name: model_id, data_type: varchar, description: "`universal`, or a procedure group."}
      - {name: outcome_id, data_type: varchar, description: The outcome.}
      - name: cohort
        data_type: varchar
        description: >
          `all`, a procedure group, or a group at one level of its own predictor, such as
          `colectomy: indication=neoplasm`.
      - name: grouped_by
        data_type: varchar
        description: >
          `equal_events` for groups of rising risk, or `procedure` for codes with 25 cases or more.
      - {name: group_id, data_type: varchar, description: "The group's number, from `01`, or the code."}
      - {name: case_count, data_type: bigint, description: Validation cases whose outcome is known.}
      - {name: event_count, data_type: bigint, description: Those with the outcome.}
      - {name: observed_rate, data_type: double, description: Events over cases.}
      - {name: mean_risk, data_type: double, description: The mean predicted risk.}
      - {name: risk_lower_quartile, data_type: double, description: The 25th percentile of predicted risks.}
      - {name: risk_upper_quartile, data_type: double, description: The 75th percentile of predicted risks.}
      - {name: is_large, data_type: boolean, description: "True with 200 cases or more, which Bilimoria's Figure 1 requires."}
      - {name: is_within_limits, data_type: boolean, description: True if the observed rate is within 25% of the mean risk.}
    data_tests:
      - unique_key: {arguments: {columns: [model_id, outcome_id, cohort, grouped_by, group_id]}}
