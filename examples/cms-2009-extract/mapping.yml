provider_measures:
  - files: hospital.csv
    columns:
      provider_id: &id lpad("ProviderNumber varchar(255)", 6, '0')
      measure_id: '"MeasureCode varchar(255)"'
      percent: '"Score varchar(255)"'
      denominator: replace("Sample varchar(255)", ' patients', '')
providers:
  - files: hospital.csv
    columns:
      provider_id: *id
      provider_name: '"HospitalName varchar(255)"'
      state: '"State varchar(255)"'
