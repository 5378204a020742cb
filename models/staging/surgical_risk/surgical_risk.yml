models:
  - name: stg_code_ranges
    description: One row for each range of CPT codes.
  - name: stg_outcomes
    description: One row for each surgical outcome. `position` is its place in a case's `outcomes`.
  - name: stg_predictors
    description: >
      One row for each predictor, with its lists split. `position` is its place in a profile's
      `predictor_values`. Those that some risk model uses come first.
  - name: stg_procedure_groups
    description: One row for each procedure-specific model and code.
  - name: stg_procedures
    description: One row for each code and description in the `procedures` feed.
  - name: stg_surgeon_ratings
    description: One row for each scenario and surgeon.
  - name: stg_surgical_cases
    description: One row for each adult's operation, with a column for each predictor and outcome.
