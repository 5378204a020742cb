with benchmark_fits as (
    select * from {{ ref('int_benchmarks__fits') }}
),

fits as (
    select
        'benchmarks' as subject,
        population_id as fit_id,
        engine,
        status,
        diagnostics
    from benchmark_fits
)

select
    subject,
    fit_id,
    engine,
    status,
    diagnostics
from fits
order by subject, fit_id
