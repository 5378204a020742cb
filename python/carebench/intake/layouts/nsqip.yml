# ACS NSQIP adult participant use files. A column that a year lacks reads as blank. The files name
# no hospital and no date finer than a year. nsqip.sql has the functions.

surgical_cases:
  - headers: [CaseID, CPT, OperYR, ASACLAS]
    columns:
      case_id: concat(trim("OperYR"), '-') || nsqip_value("CaseID")
      procedure_code: nsqip_value("CPT")
      procedure_description: nsqip_value("PRNCPTX")
      work_rvu: nsqip_value("WORKRVU")
      operation_date: make_date(nsqip_value("OperYR")::int, 1, 1)

      age: rtrim(nsqip_value("Age"), '+')
      # The model has two sexes, so any other is imputed.
      sex: nullif(nullif(lower(nsqip_value("SEX")), 'non-binary'), 'intersex')
      functional_status: nsqip_value("FNSTATUS2")
      emergency: >-
        coalesce(nsqip_value("EMERGNCY"), (lower(nsqip_value("CASETYPE")) = 'emergent')::varchar)
      asa_class: split_part(nsqip_value("ASACLAS"), '-', 1)
      steroid_use: nsqip_value("STEROID")
      ascites: nsqip_value("ASCITES")
      sepsis: nsqip_value("PRSEPIS")
      ventilator: nsqip_value("VENTILAT")
      disseminated_cancer: nsqip_value("DISCANCR")
      diabetes: nsqip_value("DIABETES")
      hypertension: nsqip_value("HYPERMED")
      previous_cardiac_event: >-
        nsqip_value("HXMI")::boolean or nsqip_value("PRVPCI")::boolean
        or nsqip_value("PRVPCS")::boolean or nsqip_value("HXANGINA")::boolean
      heart_failure: nsqip_value("HXCHF")
      dyspnea: lower(nsqip_value("DYSPNEA")) <> 'no'
      smoker: nsqip_value("SMOKE")
      copd: nsqip_value("HXCOPD")
      dialysis: nsqip_value("DIALYSIS")
      acute_renal_failure: nsqip_value("RENAFAIL")
      height_cm: nsqip_value("HEIGHT")::double * 2.54
      weight_kg: nsqip_value("WEIGHT")::double * 0.45359237
      indication: >-
        nsqip_colon_indication(
        upper(replace(coalesce(nsqip_value("PODIAG10"), nsqip_value("PODIAG")), '.', '')))

      race_group: nsqip_race(lower(coalesce(nsqip_value("RACE_NEW"), nsqip_value("RACE"))))
      wound_class: split_part(nsqip_value("WNDCLAS"), '-', 1)
      current_pneumonia: nsqip_value("CPNEUMON")
      bleeding_disorder: nsqip_value("BLEEDDIS")
      peripheral_vascular_disease: nsqip_value("HXPVD")::boolean or nsqip_value("RESTPAIN")::boolean
      recent_weight_loss: nsqip_value("WTLOSS")
      chemo_or_radiotherapy: nsqip_value("CHEMO")::boolean or nsqip_value("RADIO")::boolean
      neurologic_deficit: >-
        nsqip_value("CVA")::boolean or nsqip_value("HEMI")::boolean or nsqip_value("Para")::boolean
        or nsqip_value("QUAD")::boolean or nsqip_value("IMPSENS")::boolean
        or nsqip_value("COMA")::boolean
      preoperative_transfusion: nsqip_value("TRANSFUS")
      heavy_alcohol_use: nsqip_value("ETOH")
      sodium: nsqip_value("PRSODM")
      creatinine: nsqip_value("PRCREAT")
      albumin: nsqip_value("PRALBUM")
      bilirubin: nsqip_value("PRBILI")
      ast: nsqip_value("PRSGOT")
      alkaline_phosphatase: nsqip_value("PRALKPH")
      white_cells: nsqip_value("PRWBC")
      hematocrit: nsqip_value("PRHCT")
      platelets: nsqip_value("PRPLATE")
      ptt: nsqip_value("PRPTT")
      inr: nsqip_value("PRINR")

      # Days from operation to death, where -99 means alive at 30 days.
      mortality: nullif(nullif(trim("DOpertoD"), 'NULL'), '')::double between 0 and 30
      morbidity: >-
        nsqip_event("SUPINFEC") or nsqip_event("WNDINFD") or nsqip_event("ORGSPCSSI")
        or nsqip_event("DEHIS") or nsqip_event("OUPNEUMO") or nsqip_event("REINTUB")
        or nsqip_event("PULEMBOL") or nsqip_event("FAILWEAN")
        or nsqip_renal_insufficiency("RENAINSF", "OperYR") or nsqip_event("OPRENAFL")
        or nsqip_event("URNINFEC") or nsqip_event("CNSCVA") or nsqip_event("CDARREST")
        or nsqip_event("CDMI") or nsqip_event("OTHDVT") or nsqip_event("OTHSYSEP")
        or nsqip_event("OTHSESHOCK")
      pneumonia: nsqip_event("OUPNEUMO")
      cardiac: nsqip_event("CDARREST") or nsqip_event("CDMI")
      ssi: nsqip_event("SUPINFEC") or nsqip_event("WNDINFD") or nsqip_event("ORGSPCSSI")
      uti: nsqip_event("URNINFEC")
      vte: nsqip_event("OTHDVT") or nsqip_event("PULEMBOL")
      renal_failure: nsqip_renal_insufficiency("RENAINSF", "OperYR") or nsqip_event("OPRENAFL")
