surgical_cases:
  # sex and bmi are found by their headers.
  - files: clinical_data.csv
    # ASA class 6 is a brain-dead organ donor.
    where: asa is distinct from '6'
    columns:
      case_id: caseid
      patient_id: subjectid
      provider_id: "'SNUH'"
      procedure_code: lower(trim(regexp_replace(opname, '\s+', ' ', 'g')))
      procedure_description: opname
      age: replace(age, '>89', '90')
      asa_class: asa
      emergency: emop
      hypertension: preop_htn
      albumin: preop_alb
      sodium: preop_na
      creatinine: preop_cr
      ast: preop_ast
      platelets: preop_plt
      ptt: preop_aptt
      mortality: death_inhosp
      icu_admission: icu_days::int > 0
