# CMS's Care Compare hospital files. Their ids have six characters, so a zero that a
# spreadsheet dropped is restored. Files from before 2020 say Provider for Facility.

provider_measures:
  - headers: [Facility ID, Condition, Measure ID, Score, Sample]
    columns: &timely_care
      provider_id: &provider_id >-
        lpad(coalesce("Facility ID", "Provider ID"),
        greatest(6, length(coalesce("Facility ID", "Provider ID")))::int, '0')
      measure_id: '"Measure ID"'
      # The sign says that a score of 1 is 1%.
      percent: regexp_replace("Score", '(\d)$', '\1%')
      denominator: '"Sample"'
      period_start: coalesce("Start Date", "Measure Start Date")
      period_end: coalesce("End Date", "Measure End Date")
  - headers: [Provider ID, Condition, Measure ID, Score, Sample]
    columns: *timely_care

providers:
  - headers: [Facility ID, Facility Name, Hospital Type, Hospital Ownership]
    columns: &general_information
      provider_id: *provider_id
      provider_name: coalesce("Facility Name", "Hospital Name")
      city: coalesce("City/Town", "City")
      county: coalesce("County/Parish", "County Name")
      state: '"State"'
      hospital_type: '"Hospital Type"'
      hospital_ownership: '"Hospital Ownership"'
      emergency_services: '"Emergency Services"'
      overall_rating: '"Hospital overall rating"'
  - headers: [Provider ID, Hospital Name, Hospital Type, Hospital Ownership]
    columns: *general_information

  # The measures file names the hospitals too, for when the general file is missing.
  - headers: [Facility ID, Facility Name, State, Condition, Measure ID, Score, Sample]
    query: &hospitals >-
      select distinct columns('(?i)^(facility|provider|hospital|city|county|state)') from file
    columns: *general_information
    fallback: true
  - headers: [Provider ID, Hospital Name, State, Condition, Measure ID, Score, Sample]
    query: *hospitals
    columns: *general_information
    fallback: true
