description: What each measure is called, and whether a higher or a lower rate is better.
kind: seed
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
