provider_measures:
  - files: "*.csv"
    where: upper("Org Code") <> 'TOTAL'
    columns:
      provider_id: '"Org Code"'
      measure_id: "'ae_four_hour_breach'"
      period_start: strptime("Period", 'MSitAE-%B-%Y')::date
      period_end: last_day(strptime("Period", 'MSitAE-%B-%Y'))
      numerator: '"Attendances over 4hrs Type 1"'
      denominator: '"A&E attendances Type 1"'
providers:
  - files: "*.csv"
    columns:
      provider_id: '"Org Code"'
      provider_name: '"Org name"'
      region: '"Parent Org"'
