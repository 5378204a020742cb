# MIMIC-III's ICU stays, with death as the event. Item numbers are those of its D_ITEMS table.
encounters:
  - files: icustays.csv*
    columns:
      encounter_id: icustay_id
      patient_id: subject_id
      admitted_at: intime
      discharged_at: outtime
      care_unit: first_careunit
deterioration_events:
  - tables: {stays: icustays.csv*, admissions: admissions.csv*}
    query: |
      select icustay_id as encounter_id, deathtime as event_at, 'death' as event_type
      from stays join admissions using (hadm_id)
      where deathtime is not null
vitals:
  - tables: {chart: chartevents.csv*}
    query: |
      select
        icustay_id as encounter_id,
        charttime as observed_at,
        if(itemid in ('618', '220210'), valuenum, null) as respiratory_rate,
        if(itemid in ('646', '220277'), valuenum, null) as spo2,
        if(itemid in ('51', '455', '220050', '220179'), valuenum, null) as systolic_bp,
        if(itemid in ('211', '220045'), valuenum, null) as heart_rate,
        if(itemid in ('676', '223762'), valuenum, null) as temperature_c,
        if(itemid in ('678', '223761'), valuenum, null) as temperature_f,
        if(itemid in ('184', '220739'), valuenum, null) as gcs_eye,
        if(itemid in ('723', '223900'), valuenum, null) as gcs_verbal,
        if(itemid in ('454', '223901'), valuenum, null) as gcs_motor,
        case
          when itemid in ('467', '226732') then value <> 'None'  -- delivery device
          when itemid in ('470', '223834') then try_cast(valuenum as double) > 0  -- flow
        end as on_oxygen
      from chart
      where icustay_id is not null
        and coalesce(respiratory_rate, spo2, systolic_bp, heart_rate, temperature_c, temperature_f,
          gcs_eye, gcs_verbal, gcs_motor, on_oxygen::varchar) is not null
