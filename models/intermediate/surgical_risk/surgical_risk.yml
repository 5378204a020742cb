models:
  - name: int_surgical__profiles
    description: >
      One row for each combination of predictor values that a case has. Ids count from 0. Imputing
      and scoring are done once for each profile, not for each case.
  - name: int_surgical__cases
    description: One row for each case, with its profile, outcomes, split and fold.
    data_tests:
      - unique_key: {arguments: {columns: [case_id]}}
  - name: int_surgical__procedures
    description: >
      One row for each code in `procedures` or in a case. A code that `procedures` lacks takes its
      cases' commonest description and highest RVU.
  - name: int_surgical__fits
    description: >
      One row, or none without cases. Each column is a table of results, as a list, which the
      `surgical_fit` macro reads. `carebench.fits.surgical.schemas` declares them.
  - name: int_surgical__patient_logits
    description: >
      One row for each model, outcome and profile: the intercept plus the patient's terms, missing
      ones imputed, times their published coefficients.
  - name: int_surgical__procedure_logits
    description: One row for each model, outcome and code, with what the procedure adds to a logit.
  - name: int_surgical__case_risks
    description: One row for each model, outcome and case that the model covers.
  - name: int_surgical__benchmarks
    description: >
      One row for each outcome, period, percentile and method: the benchmark odds ratio, and a list
      of the hospitals' verdicts.
