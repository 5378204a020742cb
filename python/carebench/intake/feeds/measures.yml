description: >
  What each measure is called, whether a higher or a lower rate is better, and its model. For a
  shipped measure, a column that your file lacks keeps its shipped value.
kind: seed
inherits: true
key: [intake.loose_id(measure_id)]
columns:
  measure_id:
    description: The measure's id. Case is ignored, and so is the choice of `-`, `_` or a space.
    required: true
  direction:
    type: category
    description: Which way is better. With `none`, the measure is skipped without a warning.
    required: true
    levels:
      higher: [higher is better, high, up]
      lower: [lower is better, low, down]
      none: []
  measure_name:
    description: The name to show.
  unit:
    type: category
    description: What the measure reports. Only a proportion, the default, is benchmarked.
    levels:
      proportion: [percent]
      minutes: []
      words: []
      ratio: []
      score: []
    derive: coalesce(unit, 'proportion')
  distribution:
    type: category
    description: The shape of true performance across providers. The default is `normal`.
    levels:
      normal: []
      student_t: [t]
      beta: []
      mixture: []
  covariates:
    description: >
      What predicts a provider's performance, separated by `|`: attributes from `providers`, or
      `volume`, the log of the denominator.
    derive: array_to_string([intake.column_name(item) for item in intake.items(covariates)], '|')
  compare_with:
    description: Other distributions to fit for `model_comparisons`, separated by `|`.
    derive: array_to_string([intake.column_name(item) for item in intake.items(compare_with)], '|')

rules:
  - rule: unknown_distribution
    action: rejected
    column: compare_with
    description: An item is not `normal`, `student_t`, `beta` or `mixture`.
    when: not list_has_all(['normal', 'student_t', 'beta', 'mixture'], intake.items(compare_with))
