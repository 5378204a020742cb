unit_tests:
  - name: a_benchmark_is_met_on_equality_in_either_direction
    description: >
      100% meets 100%. The harm benchmark is 0.3 less float noise, which 0.3 meets. A missing
      benchmark gives no verdict, and a coarse population has none from the model.
    model: provider_exceedances
    given:
      - input: ref('populations')
        rows:
          - {population_id: care, direction: higher, provider_count: 10, unresolved_count: 1, status: ok}
          - {population_id: harm, direction: lower, provider_count: 10, unresolved_count: 2, status: ok}
      - input: ref('provider_benchmarks')
        format: csv
        rows: |
          population_id,percentile,method,benchmark
          care,90,raw,1
          care,90,pm,0.9
          harm,90,raw,0.29999999999999993
          harm,90,pm,
      - input: ref('int_benchmarks__fits')
        format: sql
        rows: |
          select
              unnest(['care', 'harm']) as population_id,
              [
                  {provider_id: id, percentile: 90, pm_probability: 0.75, hist_probability: 0.5}
                  for id in ['perfect', 'equal']
              ] as chances
      - input: ref('int_benchmarks__estimators')
        format: csv
        rows: |
          population_id,provider_id,estimator,estimate
          care,perfect,raw,1
          care,perfect,pm,0.999999999
          harm,equal,raw,0.3
          harm,worse,raw,0.300000001
          harm,equal,pm,0.1
    expect:
      format: csv
      rows: |
        provider_id,estimator,meets_raw,meets_pm,met_count,benchmark_count,hist_probability,status
        perfect,raw,true,true,2,2,0.5,ok
        perfect,pm,false,true,1,2,0.5,ok
        equal,raw,true,,1,1,,ok
        worse,raw,false,,0,1,,ok
        equal,pm,,,,1,,too_coarse
