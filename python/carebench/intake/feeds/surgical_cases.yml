description: >
  One row for each operation. It also has a column for each row of the `predictors` and `outcomes`
  seeds, which [Surgical risk](methods/surgical_risk.md#predictors-and-outcomes) lists. All of those
  are optional, and a blank is unknown, never no.
key: [case_id]
columns:
  case_id:
    description: The operation's id.
    required: true
  procedure_code:
    description: The main procedure, in any code system, kept exactly as written.
    required: true
  procedure_description:
    description: The procedure in words, for codes that the `procedures` feed lacks.
  work_rvu:
    type: number
    description: The procedure's work relative value units.
    minimum: 0
  patient_id:
    description: Keeps a patient's operations together in the default split and in folds.
  provider_id:
    description: The hospital.
  operation_date:
    type: date
    description: The day of the operation. Only its year is used.
  split:
    type: category
    description: Whether the case is held out. If any case has a split, a blank is `train`.
    strict: true
    levels:
      train: [training, derivation, development]
      validation: [validate, valid, test]
  age:
    type: number
    description: In years.
  bmi:
    type: number
    description: Body mass index in kg/m². If blank, it is computed from height and weight.
    derive: coalesce(bmi, round(weight_kg / nullif(height_cm / 100, 0) ** 2, 6))
  height_cm:
    type: number
    description: Height in centimetres.
    minimum: 90
    maximum: 250
  weight_kg:
    type: number
    description: Weight in kilograms.
    minimum: 20
    maximum: 500

seeded_columns: |
  select predictor_id, json_object(
      'type', type,
      'description', 'A predictor.',
      'minimum', minimum,
      'maximum', maximum,
      'levels', map_from_entries([
          (level, [
              trim(split_part(item, '=', 1)) for item in intake.items(spellings)
              if trim(regexp_extract(item, '.=(.*)', 1)) = level
          ])
          for level in intake.items(levels)
      ])
  )
  from feeds.predictors
  union all
  select outcome_id, json_object('type', 'yes_no', 'description', 'An outcome.')
  from feeds.outcomes
  order by all

rules:
  - rule: under_18
    action: skipped
    first: true
    column: age
    description: The patient is under 18. The models are for adults.
    when: age < 18
