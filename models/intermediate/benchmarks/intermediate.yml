models:
  - name: int_benchmarks__counts
    description: >
      One row for each provider, measure and period, after pooling. `nearest` is the numerator, and
      `lowest` and `highest` bound what rounded percents allow.
  - name: int_benchmarks__observations
    description: >
      One row for each population and provider. `successes` counts the better outcome, so that
      higher is always better; its lower and upper ends bound what a rounded percent allows,
      as `lowest_rate` and `highest_rate` do for the raw rate.
  - name: int_benchmarks__direct_methods
    description: >
      One row for each population, percentile and method that needs no model: `raw`, `raw_10`,
      `abc` and `comp`. A method with no eligible provider has no row. `luck_lower` and
      `luck_upper` are a 95% interval for luck in patients, if enough providers lie on both sides.
  - name: int_benchmarks__fits
    description: >
      One row for each population: the fit's status, and a list of rows for each mart that it
      feeds. The macro `benchmark_fit` unnests one.
  - name: int_benchmarks__estimators
    description: One row for each population, provider and estimator.
