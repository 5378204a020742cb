# What else a feed's column is called. Case, spaces and punctuation are ignored.
#
# read: names with one meaning. A build reads them as the column, in a file that lacks it.
# guess: a regular expression over the whole header, for more names that `carebench init` proposes.
#
# A name under two columns has no unit, and is read as the one whose range its values are in.
# weight_kg and height_cm have no other name, since pounds and kilograms overlap.
provider_id:
  read: [hospital, hospital_id, hospital_code, facility, facility_id, ccn]
  guess: (provider|prov|hospital|hosp|facility|site|org|organi[sz]ation|trust)(id|code|number|num|no)?|npi
provider_name:
  read: [hospital_name, facility_name]
  guess: (site|org|organi[sz]ation|trust)name
measure_id:
  guess: (measure|indicator|metric)(id|code)?
numerator:
  guess: num|numer|events|deaths|successes|breaches|met
denominator:
  guess: den|denom|n|sample|samplesize|eligible|cases|operations|patients
percent:
  guess: pct|percentage|score|rate
period_start:
  read: [start_date]
  guess: (start|from)(date)?
period_end:
  read: [end_date]
  guess: (end|to)(date)?

case_id:
  guess: (case|operation|surgery)(id|number|no)
patient_id:
  read: [mrn]
  guess: (patient|subject|person)(id|number|no)
procedure_code:
  read: [cpt, cpt_code, opcs, opcs_code]
  guess: (proc|op|operation)code|procedure
procedure_description:
  guess: (proc|procedure|op|operation)(name|description|desc|text)
work_rvu:
  read: [wrvu]
  guess: rvu
operation_date:
  read: [op_date, surgery_date, procedure_date, date_of_surgery, date_of_operation]
age:
  read: [age_years, patient_age, age_at_surgery]
bmi:
  read: [body_mass_index]
sex:
  read: [gender]
asa_class:
  read: [asa, asa_ps, asa_score, asa_grade, asa_status]
emergency:
  read: [emergent, emergency_case, emergency_surgery]
  guess: emop
hypertension:
  read: [htn]
  guess: preophtn
heart_failure:
  read: [chf]
smoker:
  read: [smoking, current_smoker]
steroid_use:
  read: [steroids]
dyspnea:
  read: [dyspnoea]
white_cells:
  read: [wbc]
hematocrit:
  read: [hct, haematocrit]
platelets:
  read: [plt, platelet_count]
mortality:
  read: [died, death]
  guess: deathinhosp(ital)?

encounter_id:
  guess: (encounter|admission|hadm|visit|stay|spell)(id|number|no)|csn
admitted_at:
  read: [admit_time, admission_time]
  guess: (admit|admitted|admission)(time|date|datetime)|intime
discharged_at:
  read: [disch_time, discharge_time, discharge_date, discharge_datetime]
  guess: (disch|discharge|discharged)(time|date|datetime)|outtime
observed_at:
  read: [chart_time, observation_time]
  guess: (chart|obs|observation|recorded|measured)(at|time|datetime)
event_at:
  read: [event_time, event_datetime]
respiratory_rate:
  read: [rr, resp, resps, resp_rate, respiration, respirations, respiration_rate]
spo2:
  read: [o2_sat, sats, o2_saturation, oxygen_saturation]
on_oxygen:
  read: [on_o2, supplemental_o2, supplemental_oxygen]
systolic_bp:
  read: [sbp, systolic, sys_bp, bp_systolic, systolic_blood_pressure]
heart_rate:
  read: [hr, pulse, pulse_rate]
temperature_c:
  read: [temp_c, temp, temperature]
temperature_f:
  read: [temp_f, temp, temperature]
consciousness:
  read: [avpu, acvpu, level_of_consciousness]
gcs:
  read: [gcs_total, glasgow_coma_scale]
