provider_measures:
  - files: surgical.csv
    columns:
      provider_id: hospital
      measure_id: "'infant_cardiac_death'"
      numerator: deaths
      denominator: operations
