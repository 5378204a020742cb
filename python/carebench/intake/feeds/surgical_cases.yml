description: >
  One row for each operation. It also has a column for each row of the `predictors` and `outcomes`
  seeds, which [Surgical risk](methods/surgical_risk.md#predictors-and-outcomes) lists. All of those
  are optional, and a blank is unknown, never no.
key: [case_id]
names_unused_headers: true
columns:
  case_id:
    description: The operation's id.
    required: true
  procedure_code:
    description: The main procedure, in any code system, kept exactly as written.
    required: true
  procedure_description:
    description: >
      The procedure in words, for codes that the `procedures` feed lacks. It is published, so it
      must hold no free-text notes about a patient.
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

notices:
  # A form that leaves no blank would give a hospital an event in every known case.
  - level: stop
    query: |
      with counts as (
          select provider_id as _hospital, [
              count_if(typeof(columns(*)) = 'BOOLEAN' and try_cast(columns(*) as boolean)),
              count(columns(*)),
              count(*)
          ] as '\0'
          from feeds.surgical_cases group by _hospital
      ),
      only_yes as (
          from counts unpivot (tally for outcome_id in (columns(* exclude (_hospital))))
          semi join feeds.outcomes using (outcome_id)
          where tally[1] = tally[2] and tally[1] >= 3 and tally[3] - tally[2] >= 10
      )
      select
          outcome_id || ' is yes or blank, and never no, '
          || coalesce('at ' || array_to_string(list(_hospital order by _hospital)[:5], ', '), 'in surgical_cases')
          || '. A blank is unknown, so every known case would be an event. If it means no, write no, '
          || 'or map the column in mapping.yml as coalesce(' || outcome_id || ', ''no'').'
      from only_yes group by outcome_id order by outcome_id
