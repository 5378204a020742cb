models:
  - name: complexity_performance
    description: One row for each outcome with data, each score or model, and each sample of cases.
    config:
      meta: {headline: true}
    columns:
      - &outcome_id {name: outcome_id, data_type: varchar, description: The outcome.}
      - name: method
        data_type: varchar
        description: >
          A method of `procedure_complexities`; or a model after backward elimination: `model`,
          `model_with_text`, `model_with_labs` or `model_with_labs_and_text`.
      - &split
        name: split
        data_type: varchar
        description: >
          `train` or `validation`, or one year of either, such as `validation_2024`. Figures on
          training cases are in sample, and too good.
      - &operation_year {name: operation_year, data_type: bigint, description: "The year, or NULL for a whole split."}
      - {name: case_count, data_type: bigint, description: The cases with a known outcome that the method scores.}
      - &event_count {name: event_count, data_type: bigint, description: Those that had the outcome.}
      - {name: auc, data_type: double, description: "The chance that an event outscores a non-event, with ties as half."}
      - {name: auc_lower, data_type: double, description: The lower end of DeLong's 95% interval.}
      - {name: auc_upper, data_type: double, description: Its upper end.}
      - {name: r2, data_type: double, description: "Nagelkerke's R² of the method's probabilities. Under 0, they do worse than the observed rate."}
      - &status {name: status, data_type: varchar, description: "`ok`, `too_few_events`, `not_converged` or `small_cell`."}
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, method, split]}}

  - name: complexity_comparisons
    description: One row for each outcome, pair of scores or models, and sample of cases.
    columns:
      - *outcome_id
      - {name: method, data_type: varchar, description: A method of `complexity_performance`.}
      - {name: baseline_method, data_type: varchar, description: The method that it is compared with.}
      - *split
      - *operation_year
      - {name: case_count, data_type: bigint, description: The cases with a known outcome that both methods score.}
      - *event_count
      - {name: auc, data_type: double, description: The method's AUC on those cases.}
      - {name: baseline_auc, data_type: double, description: The baseline's.}
      - {name: auc_difference, data_type: double, description: The method's AUC minus the baseline's.}
      - {name: auc_difference_lower, data_type: double, description: The lower end of DeLong's 95% interval.}
      - {name: auc_difference_upper, data_type: double, description: Its upper end.}
      - {name: delong_p, data_type: double, description: "DeLong's paired test of equal AUCs, two-sided."}
      - {name: nri, data_type: double, description: "The category-free net reclassification improvement, from -2 to 2. It is not a share of patients."}
      - {name: nri_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: nri_upper, data_type: double, description: The upper end.}
      - {name: idi, data_type: double, description: "The integrated discrimination improvement: events' mean rise in risk minus non-events'."}
      - {name: idi_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: idi_upper, data_type: double, description: The upper end.}
      - {name: r2, data_type: double, description: The method's Nagelkerke R² on those cases.}
      - {name: baseline_r2, data_type: double, description: The baseline's.}
      - *status
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, method, baseline_method, split]}}

  - name: complexity_predictors
    description: One row for each outcome, model and predictor that backward elimination started from.
    columns:
      - *outcome_id
      - {name: method, data_type: varchar, description: "The model, as in `complexity_performance`."}
      - {name: predictor_id, data_type: varchar, description: "A row of the `predictors` seed, `rvu`, `cpt_ranges` or `text_svm`."}
      - {name: is_kept, data_type: boolean, description: Whether it is in the final model.}
      - {name: dropped_at_step, data_type: bigint, description: 1 for the first predictor dropped. NULL if kept.}
      - {name: wald_statistic, data_type: double, description: "Its chi-squared in the final model, or when it was dropped."}
      - {name: degrees_of_freedom, data_type: bigint, description: Its number of terms.}
      - {name: wald_p, data_type: double, description: "The test's p, which takes no account of the selection."}
    data_tests:
      - unique_key: {arguments: {columns: [outcome_id, method, predictor_id]}}
