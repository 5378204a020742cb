description: The surgical outcomes to model. Each is a yes/no column of `surgical_cases`.
kind: seed
key: [outcome_id]
columns:
  outcome_id:
    description: The column's name. It is published in lower case, with `_` between words.
    required: true
    derive: intake.column_name(outcome_id)
  outcome_name:
    description: The name to show.

rules:
  - rule: unusable_name
    action: rejected
    column: outcome_id
    description: The id does not start with a letter, or is the name of another column.
    when: |
      not intake.is_free_case_column(outcome_id)
      or outcome_id in ('age', 'bmi', 'height_cm', 'weight_kg', 'work_rvu')
      or outcome_id in (select predictor_id from feeds.predictors)
