description: >
  Vital signs. A row may hold one sign or many: rows for the same stay and moment are merged.
key: [encounter_id, observed_at]
on_conflict: keep
names_unused_headers: true
one_of:
  - [respiratory_rate, spo2, on_oxygen, spo2_scale, systolic_bp, heart_rate, temperature_c,
     temperature_f, consciousness, gcs, gcs_eye, gcs_verbal, gcs_motor]
columns:
  encounter_id:
    description: The stay's id.
    required: true
  observed_at:
    type: timestamp
    description: When the signs were taken.
    required: true
  respiratory_rate: {type: number, minimum: 1, maximum: 100, description: Breaths a minute.}
  spo2:
    type: number
    may_be_percent: true
    minimum: 20
    maximum: 100
    description: Oxygen saturation, in percent.
  on_oxygen: {type: yes_no, description: Whether the patient is on supplemental oxygen.}
  spo2_scale:
    type: integer
    minimum: 1
    maximum: 2
    description: NEWS2's SpO2 scale. It is 1 until one is given, and holds until another is.
  systolic_bp: {type: number, minimum: 20, maximum: 350, description: "Systolic pressure, in mmHg."}
  heart_rate: {type: number, minimum: 10, maximum: 350, description: Beats a minute.}
  temperature_c: {type: number, minimum: 25, maximum: 45, description: Temperature in Celsius.}
  temperature_f:
    type: number
    minimum: 77
    maximum: 113
    description: Temperature in Fahrenheit, used where the row has none in Celsius.
  consciousness:
    type: category
    description: The ACVPU level, as a word or its first letter.
    levels:
      alert: [a]
      confusion: [c, confused, new confusion]
      voice: [v, verbal, responds to voice]
      pain: [p, responds to pain]
      unresponsive: [u]
  gcs: {type: integer, minimum: 3, maximum: 15, description: The Glasgow Coma Scale's total.}
  gcs_eye:
    type: integer
    minimum: 1
    maximum: 4
    description: Its eye part. The parts are summed where all three share a moment.
  gcs_verbal: {type: integer, minimum: 1, maximum: 5, description: Its verbal part.}
  gcs_motor: {type: integer, minimum: 1, maximum: 6, description: Its motor part.}

rules:
  - rule: unknown_encounter
    action: rejected
    column: encounter_id
    description: No kept row of `encounters` has this id.
    when: (encounter_id in (select encounter_id from feeds.encounters)) is not true
