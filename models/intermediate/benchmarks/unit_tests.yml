unit_tests:
  - name: the_numerators_behind_percents
    model: int_benchmarks__counts
    given:
      - input: ref('stg_settings')
        format: sql
        rows: select 'none' as pool_periods
      - input: ref('stg_provider_measures')
        format: csv
        rows: |
          provider_id,measure_id,numerator,percent,denominator
          counted,care,3,,4
          half_rounds_up,care,,25,10
          ends_included,care,,50,1000
          all,care,,100,1000
          harm_counted,harm,1,,4
          harm_none,harm,,0,1000
          one_decimal,fine,,12.5,2000
          shares_its_decimals,fine,,50,2000
    expect:
      format: csv
      rows: |
        provider_id,nearest,lowest,highest
        counted,3,3,3
        half_rounds_up,3,3,3
        ends_included,500,495,505
        all,1000,995,1000
        harm_counted,1,1,1
        harm_none,0,0,5
        one_decimal,250,249,251
        shares_its_decimals,1000,999,1001

  - name: four_direct_methods_on_one_population
    description: >
      The rates are 1, 3/4, 1/2, 1/4 and 0, and the first rests on 2 patients. At 75, `raw` is the
      second of five. `raw_10` is a quarter of the way from 1/2 to 3/4. `comp` is the best one of
      four. `abc` needs 24.5 of 98 patients, and pools 2 of 2 with 24 of 32.
    model: int_benchmarks__direct_methods
    given:
      - input: ref('stg_settings')
        format: sql
        rows: select [50.0, 75.0]::double[] as benchmark_percentiles
      - input: ref('int_benchmarks__observations')
        format: csv
        rows: |
          population_id,numerator,successes,denominator,raw_rate
          a,2,2,2,1
          a,24,24,32,0.75
          a,15,15,30,0.5
          a,6,6,24,0.25
          a,0,0,10,0
    expect:
      format: csv
      rows: |
        percentile,method,benchmark,provider_count
        75,raw,0.75,5
        75,raw_10,0.5625,4
        75,comp,0.75,4
        75,abc,0.7647058823529411,5
        50,raw,0.5,5
        50,raw_10,0.375,4
        50,comp,0.625,4
        50,abc,0.640625,5

  - name: abc_ranks_by_apf_and_keeps_ties
    description: >
      1 of 1 has the best rate but an APF of 2/3. 8 of 8 holds a tenth of the patients by itself,
      and 17 of 18 ties with it at 9/10, so the two are pooled. Where lower is better, the same
      counts restated give the complement.
    model: int_benchmarks__direct_methods
    given:
      - input: ref('stg_settings')
        format: sql
        rows: select [90.0]::double[] as benchmark_percentiles
      - input: ref('int_benchmarks__observations')
        format: csv
        rows: |
          population_id,numerator,successes,denominator,raw_rate
          higher,1,1,1,1
          higher,8,8,8,1
          higher,17,17,18,0.9444444444444444
          higher,4,4,8,0.5
          lower,0,1,1,0
          lower,0,8,8,0
          lower,1,17,18,0.05555555555555555
          lower,4,4,8,0.5
    expect:
      format: csv
      rows: |
        population_id,method,benchmark
        higher,abc,0.9615384615384616
        higher,raw,1
        higher,raw_10,0.9444444444444444
        higher,comp,0.9444444444444444
        lower,abc,0.038461538461538464
        lower,raw,0
        lower,raw_10,0.05555555555555555
        lower,comp,0.05555555555555555

  - name: cutoffs_are_counted_exactly
    description: >
      Ten providers of 16 patients. At 70, `comp` and `abc` take exactly three, although
      (1 - 0.7) * 10 is a little over 3 in floating point.
    model: int_benchmarks__direct_methods
    given:
      - input: ref('stg_settings')
        format: sql
        rows: select [70.0]::double[] as benchmark_percentiles
      - input: ref('int_benchmarks__observations')
        format: sql
        rows: >
          select 'a' as population_id, r as numerator, r as successes, 16 as denominator,
          r / 16 as raw_rate, raw_rate as lowest_rate, raw_rate as highest_rate
          from unnest([16, 14, 12, 8, 8, 4, 3, 2, 1, 0]) as counts (r)
    expect:
      rows:
        - {method: comp, benchmark: 0.875}
        - {method: abc, benchmark: 0.875}
        - {method: raw, benchmark: 0.575}
        - {method: raw_10, benchmark: 0.575}
