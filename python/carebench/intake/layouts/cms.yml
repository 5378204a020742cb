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

# Value-based purchasing has four columns for each measure. The period is the fiscal year that the
# points are paid in, since the files give no other.
provider_scores:
  - headers: [Fiscal Year, Facility ID, MORT-30-AMI Performance Rate]
    query: &purchasing_scores |
      select
          "Fiscal Year", "Facility ID",
          regexp_replace(header, '(?i).(performance.rate|baseline.rate|achievement.threshold|benchmark)$', '')
              as measure,
          max(cell) filter (header ilike '%performance_rate') as performance,
          max(cell) filter (header ilike '%baseline_rate') as baseline,
          max(cell) filter (header ilike '%threshold') as threshold,
          max(cell) filter (header ilike '%benchmark') as benchmark
      from (select row_number() over () as hospital_row, * from file)
      unpivot include nulls (cell for header in (columns('(?i)(rate|threshold|benchmark)$')))
      group by hospital_row, "Fiscal Year", "Facility ID", measure
    columns: &purchasing
      provider_id: *provider_id
      measure_id: measure
      period_start: make_date("Fiscal Year"::int - 1, 10, 1)
      period_end: make_date("Fiscal Year"::int, 9, 30)
  - headers: [Fiscal Year, Facility ID, HAI-1 Performance Rate]
    query: *purchasing_scores
    columns: *purchasing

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

  # The other files name the hospitals too, for when the general file is missing.
  - headers: [Facility ID, Facility Name, State, Condition, Measure ID, Score, Sample]
    query: &hospitals >-
      select distinct columns('(?i)^(facility|provider|hospital|city|county|state)') from file
    columns: *general_information
    fallback: true
  - headers: [Provider ID, Hospital Name, State, Condition, Measure ID, Score, Sample]
    query: *hospitals
    columns: *general_information
    fallback: true
  - headers: [Fiscal Year, Facility ID, Facility Name, State]
    query: *hospitals
    columns: *general_information
    fallback: true
