with benchmark_fits as (
    select * from {{ ref('int_benchmarks__fits') }}
),

surgical_fits as (
    {{ surgical_fit('models') }}
),

complexity_fits as (
    {{ complexity_fit('fits') }}
),

fits as (
    select
        'benchmarks' as subject,
        population_id as fit_id,
        engine,
        status,
        diagnostics,
        is_poor_fit,
        advice
    from benchmark_fits
    union all by name
    select
        'surgical_risk' as subject,
        model_id || '/' || outcome_id as fit_id,
        'laplace' as engine,
        status,
        json_object('step_count', step_count, 'log_likelihood', log_likelihood)::varchar
            as diagnostics
    from surgical_fits
    union all by name
    select
        'procedures' as subject,
        method || '/' || outcome_id as fit_id,
        engine,
        status,
        diagnostics
    from complexity_fits
)

select
    subject,
    fit_id,
    engine,
    status,
    diagnostics,
    is_poor_fit,
    advice
from fits
order by subject, fit_id
