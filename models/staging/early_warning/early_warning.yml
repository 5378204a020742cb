models:
  - name: stg_encounters
    description: One row for each stay. Here and below, `_ms` is a time in milliseconds.
  - name: stg_vitals
    description: >
      One row for each row of vital signs, with temperature in Celsius, and oxygen and
      consciousness as numbers that rise as the state worsens.
  - name: stg_deterioration_events
    description: One row for each event, and whether `ews_event_types` selects it.
  - name: stg_external_scores
    description: One row for each stay, moment and external score.
  - name: stg_gcs_levels
    description: One row for each Glasgow Coma Scale total, with its rank of consciousness.
  - name: stg_score_bands
    description: >
      One row for each band, as a closed range of whole numbers (tenths for temperature), with its
      score's lowest and highest total. Keys are even: the next is the score with its trigger.
