models:
  - name: stg_measures
    description: One row for each shipped or user-defined measure.
  - name: stg_provider_scores
    description: One row for each provider, measure and period that has a result to score.
  - name: stg_provider_measures
    description: >
      One row for each provider, measure and period, with a denominator above 0 and exactly one of
      a numerator and a percent.
    data_tests:
      - unique_key:
          arguments:
            columns: [provider_id, measure_id, period_start, period_end]
