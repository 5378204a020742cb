with measures as (
    select * from {{ ref('stg_measures') }}
),

provider_measures as (
    select * from {{ ref('stg_provider_measures') }}
)

select
    measures.measure_id,
    measures.measure_name,
    measures.direction,
    measures.unit
from measures
where measures.measure_id in (select provider_measures.measure_id from provider_measures)
order by measures.measure_id
