{{ config(materialized='view') }}

with estimates as (
    select * from {{ ref('provider_estimates') }}
)

select
    population_id,
    provider_id,
    unnest(['raw', 'pm', 'hist']) as estimator,
    unnest([raw_rate, posterior_mean, histogram_estimate]) as estimate
from estimates
