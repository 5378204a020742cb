description: How surgeons rated the risk in written case scenarios.
key: [scenario_id, rater_id]
columns:
  scenario_id:
    description: The scenario's id.
    required: true
  rater_id:
    description: The surgeon's id.
    required: true
  rating:
    type: integer
    description: A point on the scale, such as 1 to 5.
    required: true
    if_blank: skipped
    minimum: 0
