models:
  - name: populations
    description: >
      One row for each measure, period and peer group: the providers that are compared with one
      another, described as in Paddock's Table 1.
    columns:
      - &population_id {name: population_id, data_type: varchar, description: "The measure, period and peer group as one stable key."}
      - &measure_id {name: measure_id, data_type: varchar, description: The measure's id.}
      - &period_start {name: period_start, data_type: date, description: "The period's first day, or NULL if the input has none."}
      - &period_end {name: period_end, data_type: date, description: "The period's last day, or NULL if the input has none."}
      - &peer_group {name: peer_group, data_type: varchar, description: "The providers compared. `all`, or an attribute and its value, such as `state=AL`."}
      - {name: direction, data_type: varchar, description: "`higher` or `lower`: which way is better."}
      - {name: period_count, data_type: bigint, description: "The most input periods that were pooled for one provider. 1 without pooling."}
      - {name: previous_population_id, data_type: varchar, description: "The latest earlier period of this measure and peer group that does not overlap this one, if any."}
      - {name: provider_count, data_type: bigint, description: Providers with a denominator above 0.}
      - {name: patient_count, data_type: bigint, description: The sum of the denominators.}
      - {name: pooled_rate, data_type: double, description: The sum of the numerators over the sum of the denominators.}
      - {name: mean_rate, data_type: double, description: The mean of the providers' raw rates.}
      - {name: p10_rate, data_type: double, description: "The 10th percentile of the raw rates, counted from 0 in either direction."}
      - {name: p50_rate, data_type: double, description: The median raw rate.}
      - {name: p90_rate, data_type: double, description: "The 90th percentile of the raw rates, counted from 0 in either direction."}
      - {name: mean_denominator, data_type: double, description: The mean denominator.}
      - {name: p10_denominator, data_type: double, description: The 10th percentile of the denominators.}
      - {name: p50_denominator, data_type: double, description: The median denominator.}
      - {name: p90_denominator, data_type: double, description: The 90th percentile of the denominators.}
      - name: unresolved_count
        data_type: bigint
        description: >
          Providers that share the best reported percent, if there are several and it leaves the
          numerator open for most of them. Otherwise 0. It decides the status `too_coarse`.
      - {name: dispersion, data_type: double, description: "Phi, the mean squared winsorised z-score. Over 1, providers differ by more than chance. NULL for one provider."}
      - {name: tau_squared, data_type: double, description: "The variance between providers that widens the funnel, on the arcsine scale. NULL for one provider."}
      - {name: model, data_type: varchar, description: "The distribution of performance and any covariates, such as `normal` or `beta + volume`."}
      - {name: mu, data_type: double, description: The posterior mean of the centre of the providers' true logits.}
      - {name: sigma, data_type: double, description: "The posterior mean of the SD of the providers' true logits, beyond what covariates explain."}
      - {name: reliable_denominator, data_type: bigint, description: "The denominator at which a raw rate has a reliability of 0.7. NULL with no model, or if rounding alone keeps it lower."}
      - {name: status, data_type: varchar, description: "`ok`, or why there is no model: `too_little_information`, `too_many_covariates` or `not_converged`."}
    data_tests:
      - unique_key: {arguments: {columns: [population_id]}}

  - name: provider_benchmarks
    description: One row for each population, percentile and method, as in Paddock's Table 2.
    config: {meta: {headline: true}}
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - &percentile {name: percentile, data_type: double, description: "The percentile of performance. 90 is the best tenth in either direction."}
      - &method {name: method, data_type: varchar, description: "How the benchmark is set: `raw`, `raw_10`, `abc`, `comp`, `pm` or `hist`."}
      - {name: benchmark, data_type: double, description: "The rate to reach, from 0 to 1."}
      - {name: benchmark_lower, data_type: double, description: "The lower end of the benchmark's 95% interval. Only `pm` and `hist` have one."}
      - {name: benchmark_upper, data_type: double, description: The upper end of that interval.}
      - {name: benchmark_sd, data_type: double, description: "The benchmark's posterior SD, taken as the interval's width over 3.92."}
      - {name: provider_count, data_type: bigint, description: "Providers that the method considers. `raw_10` and `comp` need a denominator of 10."}
      - name: status
        data_type: varchar
        description: >
          `ok`, or why there is no benchmark: `no_denominator_of_10`, `too_few_providers`, or the
          population's status.
    data_tests:
      - unique_key: {arguments: {columns: [population_id, percentile, method]}}

  - name: provider_estimates
    description: One row for each population and provider, with three estimates of its performance.
    config: {meta: {headline: true}}
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - &provider_id {name: provider_id, data_type: varchar, description: The provider's id.}
      - {name: numerator, data_type: bigint, description: "As given, or the percent of the denominator, rounded half up."}
      - {name: denominator, data_type: bigint, description: Patients or opportunities.}
      - {name: raw_rate, data_type: double, description: The numerator over the denominator.}
      - {name: posterior_mean, data_type: double, description: The model's best estimate of this provider's true rate.}
      - {name: posterior_sd, data_type: double, description: The posterior SD of the true rate.}
      - {name: posterior_lower, data_type: double, description: The lower end of the true rate's central 95% interval.}
      - {name: posterior_upper, data_type: double, description: The upper end of the true rate's central 95% interval.}
      - {name: histogram_estimate, data_type: double, description: The rate at this provider's rank in the estimated distribution of true rates.}
      - {name: expected_rank, data_type: double, description: The posterior mean of the provider's true rank. 1 is best.}
      - {name: rank_lower, data_type: bigint, description: The best rank in the true rank's central 95% interval.}
      - {name: rank_upper, data_type: bigint, description: The worst rank in that interval.}
      - {name: reliability, data_type: double, description: "The share of the variance in raw rates of this size that is real difference between providers, from 0 to 1."}
      - {name: is_implausible, data_type: boolean, description: "Whether it reports 0% or 100% on more patients than any rate in the range of its peers could explain."}
      - name: status
        data_type: varchar
        description: >
          `ok`; `too_coarse`, when rounded percents cannot order the best tenth and the ranks are
          NULL; or the population's status, when there is no model.
    data_tests:
      - unique_key: {arguments: {columns: [population_id, provider_id]}}

  - name: provider_exceedances
    description: >
      One row for each population, percentile, provider and estimator: which benchmarks the
      estimate equals or betters. A verdict is NULL where its benchmark is, or as `status` says.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *percentile
      - *provider_id
      - &estimator {name: estimator, data_type: varchar, description: "The provider's estimate: `raw` rate, posterior mean (`pm`) or histogram estimate (`hist`)."}
      - {name: estimate, data_type: double, description: The provider's rate by that estimator.}
      - {name: meets_raw, data_type: boolean, description: Whether the estimate meets the `raw` benchmark.}
      - {name: meets_raw_10, data_type: boolean, description: Whether the estimate meets the `raw_10` benchmark.}
      - {name: meets_abc, data_type: boolean, description: Whether the estimate meets the `abc` benchmark.}
      - {name: meets_comp, data_type: boolean, description: Whether the estimate meets the `comp` benchmark.}
      - {name: meets_pm, data_type: boolean, description: Whether the estimate meets the `pm` benchmark.}
      - {name: meets_hist, data_type: boolean, description: Whether the estimate meets the `hist` benchmark.}
      - &met_count {name: met_count, data_type: bigint, description: How many benchmarks are met.}
      - &benchmark_count {name: benchmark_count, data_type: bigint, description: How many of the six benchmarks exist.}
      - {name: pm_probability, data_type: double, description: "The probability that the provider's true rate meets the `pm` benchmark. It is the same for every estimator."}
      - {name: hist_probability, data_type: double, description: "The probability that the provider's true rate meets the `hist` benchmark. It is the same for every estimator."}
      - &verdict_status
        name: status
        data_type: varchar
        description: "`ok`, or why the estimator has no verdicts: `too_coarse`, or the population's status."
    data_tests:
      - unique_key: {arguments: {columns: [population_id, percentile, provider_id, estimator]}}

  - name: exceedance_counts
    description: >
      One row for each population, percentile, estimator and number of benchmarks met, as in
      Paddock's Table 3.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *percentile
      - *estimator
      - *met_count
      - {name: provider_count, data_type: bigint, description: Providers that meet exactly that many.}
      - &provider_rate {name: provider_rate, data_type: double, description: Their share of the population's providers.}
      - *benchmark_count
      - *verdict_status

  - name: benchmark_agreements
    description: >
      One row for each population, percentile, estimator and ordered pair of methods, as in
      Paddock's Table 4.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *percentile
      - *estimator
      - *method
      - {name: other_method, data_type: varchar, description: The method that it is compared with.}
      - {name: agreement_count, data_type: bigint, description: Providers that meet both benchmarks or neither.}
      - {name: agreement_rate, data_type: double, description: Their share of the population's providers.}
      - {name: status, data_type: varchar, description: "`ok`, or the status of the estimator or benchmark that is missing."}

  - name: performance_distributions
    description: >
      One row for each population, estimator and bin: the histograms of Paddock's Figure 1. A
      population without a model has the `raw` one alone.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *estimator
      - {name: bin_lower, data_type: double, description: The lowest rate in the bin.}
      - {name: bin_upper, data_type: double, description: The rate at which the next bin starts. The last bin includes 1.}
      - {name: provider_count, data_type: bigint, description: Providers whose estimate is in the bin.}
      - *provider_rate

  - name: exceedances_by_size
    description: >
      One row for each population, percentile, estimator, method and quartile of the denominators:
      whether a benchmark favours small providers or large ones.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *percentile
      - *estimator
      - *method
      - {name: size_quartile, data_type: bigint, description: "1 for the smallest denominators, up to 4. Providers of one size share a quartile."}
      - {name: min_denominator, data_type: bigint, description: The smallest denominator in the quartile.}
      - {name: max_denominator, data_type: bigint, description: The largest denominator in the quartile.}
      - {name: provider_count, data_type: bigint, description: Providers in the quartile.}
      - {name: meeting_count, data_type: bigint, description: Those whose estimate meets the benchmark.}
      - {name: meeting_rate, data_type: double, description: Their share of the quartile.}
      - {name: true_top_rate, data_type: double, description: "The share of the quartile that the model expects to be truly at the percentile or better: the mean `hist_probability`."}
      - {name: status, data_type: varchar, description: "`ok`, `no_benchmark`, or why the estimator has no verdicts."}

  - name: model_checks
    description: >
      One row for each population with a model and each statistic: the data beside what the model
      predicts for new providers of the same sizes.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - name: statistic
        data_type: varchar
        description: >
          `spread`, `skew`, `tails`, `share_at_0`, `share_at_100` or `volume`. In either direction,
          a positive `skew` is a long tail of good providers, and a positive `volume` means that
          larger providers do better.
      - {name: observed, data_type: double, description: The statistic of the data.}
      - {name: expected, data_type: double, description: Its mean in populations that the model generates.}
      - {name: expected_lower, data_type: double, description: The lower end of its 99.5% predictive range.}
      - {name: expected_upper, data_type: double, description: The upper end of that range.}
      - {name: p_value, data_type: double, description: The two-sided predictive p-value.}
      - {name: is_failed, data_type: boolean, description: Whether the observed value is outside the range.}

  - name: model_comparisons
    description: >
      One row for each population, percentile, model-based method and model: how far the benchmark
      and the verdicts depend on the model.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - *percentile
      - {name: method, data_type: varchar, description: "`pm` or `hist`."}
      - name: model
        data_type: varchar
        description: >
          The measure's own model, the default `normal`, each one in its `compare_with`, and its own
          `without implausible` providers if there are any.
      - {name: is_chosen, data_type: boolean, description: Whether this is the model behind the other marts.}
      - {name: provider_count, data_type: bigint, description: Providers that the model was given.}
      - {name: failed_checks, data_type: varchar, description: "The statistics on which this model fails, as in `model_checks`. Empty if it passes all."}
      - {name: benchmark, data_type: double, description: The benchmark under this model.}
      - {name: benchmark_lower, data_type: double, description: The lower end of its 95% interval.}
      - {name: benchmark_upper, data_type: double, description: The upper end of that interval.}
      - {name: meeting_count, data_type: bigint, description: Providers that meet it on the estimator of the same name as the method.}
      - {name: changed_count, data_type: bigint, description: Providers whose verdict differs from the chosen model's.}
      - {name: status, data_type: varchar, description: "`ok`; `too_coarse`, when there are no verdicts; or why there is no benchmark."}
    data_tests:
      - unique_key: {arguments: {columns: [population_id, percentile, method, model]}}

  - name: covariate_effects
    description: One row for each population and term of its model's covariates.
    columns:
      - *population_id
      - *measure_id
      - *period_start
      - *period_end
      - *peer_group
      - {name: term, data_type: varchar, description: "`volume`, a numeric attribute, or an attribute and a level, such as `state=AL`."}
      - {name: slope, data_type: double, description: "The change in the log odds of the measure's rate for one unit of the term. For `volume`, a unit is 2.72 times the denominator."}
      - {name: slope_lower, data_type: double, description: The lower end of the slope's 95% interval.}
      - {name: slope_upper, data_type: double, description: The upper end of that interval.}
