exposures:
  - name: provider_benchmarking
    label: Provider benchmarking
    type: dashboard
    description: What top performance is on each measure, and which providers reach it.
    owner: {name: carebench}
    depends_on:
      - ref('benchmark_agreements')
      - ref('covariate_effects')
      - ref('benchmark_changes')
      - ref('exceedance_counts')
      - ref('exceedances_by_size')
      - ref('funnel_limits')
      - ref('measures')
      - ref('model_checks')
      - ref('model_comparisons')
      - ref('performance_distributions')
      - ref('populations')
      - ref('provider_benchmarks')
      - ref('provider_changes')
      - ref('provider_estimates')
      - ref('provider_exceedances')
      - ref('provider_points')
      - ref('providers')

  - name: surgical_outcomes
    label: Surgical outcomes
    type: dashboard
    description: Risk-adjusted hospital results, and how well the risk models do.
    owner: {name: carebench}
    depends_on:
      - ref('hospital_benchmarks')
      - ref('hospital_exceedances')
      - ref('hospital_outcomes')
      - ref('procedure_groups')
      - ref('procedure_risks')
      - ref('risk_calibration')
      - ref('risk_coefficients')
      - ref('risk_models')
      - ref('risk_performance')
      - ref('risk_predictors')
      - ref('risk_term_covariances')
      - ref('risk_terms')
      - ref('surgeon_agreements')

  - name: procedure_complexity
    label: Procedure complexity
    type: analysis
    description: What the words of a procedure's description say of its risk.
    owner: {name: carebench}
    depends_on:
      - ref('complexity_comparisons')
      - ref('complexity_performance')
      - ref('complexity_predictors')
      - ref('procedure_complexities')
      - ref('procedure_descriptions')
      - ref('word_complexities')
      - ref('word_procedures')
      - ref('word_spans')

  - name: early_warning
    label: Early warning
    type: dashboard
    description: What each score's cutoffs would catch, and the alerts that a ward would answer.
    owner: {name: carebench}
    depends_on:
      - ref('ews_adjustments')
      - ref('ews_alerts')
      - ref('ews_budgets')
      - ref('ews_cutoffs')
      - ref('ews_prevalences')
      - ref('ews_scores')

  - name: data_quality
    label: Data quality
    type: dashboard
    description: What each build read, what it did not keep, and how its fits went.
    owner: {name: carebench}
    depends_on:
      - ref('builds')
      - ref('data_issues')
      - ref('input_files')
      - ref('model_fits')

  - name: patient_risk_scoring
    label: Patient risk scoring
    type: application
    description: What the calculator, `carebench risk` and `predict_risk` score patients from.
    owner: {name: carebench}
    depends_on:
      - ref('builds')
      - ref('procedure_groups')
      - ref('procedure_risks')
      - ref('risk_coefficients')
      - ref('risk_models')
      - ref('risk_predictors')
      - ref('risk_term_covariances')
      - ref('risk_terms')
