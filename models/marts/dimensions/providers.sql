{% set attributes = attribute_names(ref('stg_providers')) %}

with listed as (
    select * from {{ ref('stg_providers') }}
),

ids as (
    select provider_id from listed
    union
    select provider_id from {{ ref('stg_provider_measures') }}
    union
    select provider_id from {{ ref('stg_provider_scores') }}
    union
    select provider_id from {{ ref('stg_surgical_cases') }}
    where provider_id is not null
)

select
    ids.provider_id,
    coalesce(listed.provider_name, ids.provider_id) as provider_name
    {%- for name in attributes %},
        listed.attributes['{{ name }}'] as "{{ name }}"
    {%- endfor %}
from ids
left join listed on ids.provider_id = listed.provider_id
order by ids.provider_id
