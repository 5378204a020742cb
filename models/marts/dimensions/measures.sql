with measures as (
    select * from {{ ref('stg_measures') }}
),

used as (
    select measure_id from {{ ref('stg_provider_measures') }}
    union
    select measure_id from {{ ref('stg_provider_scores') }}
)

select
    measures.measure_id,
    measures.measure_name,
    measures.direction,
    measures.unit
from measures
where measures.measure_id in (select used.measure_id from used)
order by measures.measure_id
