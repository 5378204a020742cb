models:
  - name: model_fits
    description: One row for each statistical model that the build fitted, or could not fit.
    columns:
      - {name: subject, data_type: varchar, description: The group of marts that the fit belongs to.}
      - {name: fit_id, data_type: varchar, description: "What was fitted. For `benchmarks`, a `population_id`. For `surgical_risk`, `<model_id>/<outcome_id>`. For `procedures`, `<method>/<outcome_id>`."}
      - {name: engine, data_type: varchar, description: "How it was fitted, such as `exact` or `pymc`."}
      - {name: status, data_type: varchar, description: "`ok`, or why the fit gave no estimates."}
      - {name: diagnostics, data_type: varchar, description: "The engine's convergence checks, as JSON."}
      - {name: is_poor_fit, data_type: boolean, description: "For `benchmarks`, whether the model fails one of `model_checks` or has implausible providers. Otherwise NULL."}
      - {name: advice, data_type: varchar, description: "For a poor fit, the model to try or the data to check."}
    data_tests:
      - unique_key: {arguments: {columns: [subject, fit_id]}}
