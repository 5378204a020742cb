# What else a feed's column is often called: a regular expression over the whole header, in lower
# case and without spaces or punctuation. A column with a unit, such as weight_kg, has none, since
# a header does not say whether it is in pounds.
provider_id: (provider|prov|hospital|hosp|facility|site|org|organi[sz]ation|trust)(id|code|number|num|no)?|ccn|npi
provider_name: (provider|hospital|facility|site|org|organi[sz]ation|trust)name
measure_id: (measure|indicator|metric)(id|code)?
numerator: num|numer|events|deaths|successes|breaches|met
denominator: den|denom|n|sample|samplesize|eligible|cases|operations|patients
percent: pct|percentage|score|rate
period_start: (start|from)(date)?
period_end: (end|to)(date)?
case_id: (case|operation|surgery)(id|number|no)
patient_id: (patient|subject|person)(id|number|no)|mrn
procedure_code: cpt(code)?|opcs(code)?|(proc|procedure|op|operation)code|procedure
procedure_description: (proc|procedure|op|operation)(name|description|desc|text)
work_rvu: w?rvu
operation_date: (op|surgery|procedure)date|dateof(surgery|operation)
sex: gender
asa_class: asa(ps|score|grade)?
emergency: emop|emergent
hypertension: (preop)?htn
mortality: died|death(inhosp|inhospital)?
encounter_id: (encounter|admission|hadm|visit|stay|spell)(id|number|no)|csn
admitted_at: (admit|admitted|admission)(time|date|datetime)|intime
discharged_at: (disch|discharge|discharged)(time|date|datetime)|outtime
observed_at: (chart|obs|observation|recorded|measured)(at|time|datetime)
event_at: event(time|datetime)
respiratory_rate: rr|resp|resprate|respirations?
spo2: o2sat|sats|oxygensaturation
systolic_bp: sbp|systolic|sysbp
heart_rate: hr|pulse
consciousness: ac?vpu
