models:
  - name: model_fits
    description: One row for each statistical model that the build fitted, or could not fit.
    columns:
      - {name: subject, data_type: varchar, description: The group of marts that the fit belongs to.}
      - {name: fit_id, data_type: varchar, description: "What was fitted. For `benchmarks`, a `population_id`. For `surgical_risk`, `<model_id>/<outcome_id>`. For `procedures`, `<method>/<outcome_id>`."}
      - {name: engine, data_type: varchar, description: "How it was fitted, such as `exact` or `pymc`."}
      - {name: status, data_type: varchar, description: "`ok`, or why the fit gave no estimates."}
      - {name: diagnostics, data_type: varchar, description: "The engine's convergence checks, as JSON."}
    data_tests:
      - unique_key: {arguments: {columns: [subject, fit_id]}}
