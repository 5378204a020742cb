with counts as (
    select * from {{ ref('int_benchmarks__counts') }}
),

measures as (
    select * from {{ ref('stg_measures') }}
),

providers as (
    select * from {{ ref('stg_providers') }}
),

settings as (
    select * from {{ ref('stg_settings') }}
),

provider_attributes as (
    select
        providers.provider_id,
        unnest(settings.peer_groups) as attribute_name,
        providers.attributes[attribute_name] as spelling
    from providers
    cross join settings
),

spellings as (
    select
        *,
        count(*) over (partition by attribute_name, spelling) as use_count
    from provider_attributes
    where spelling is not null
),

-- Values that differ only in case or spaces are one group, named by its commonest spelling.
memberships as (
    select
        provider_id,
        attribute_name || '=' || first_value(spelling) over (
            partition by attribute_name, regexp_replace(lower(spelling), '\s+', ' ', 'g')
            order by use_count desc, spelling asc
        ) as peer_group
    from spellings
),

compared as (
    select
        *,
        'all' as peer_group
    from counts
    union all
    select
        counts.*,
        memberships.peer_group
    from counts
    inner join memberships on counts.provider_id = memberships.provider_id
),

directed as (
    select
        compared.*,
        measures.direction,
        measures.direction = 'higher' as is_higher
    from compared
    inner join measures on compared.measure_id = measures.measure_id
)

select
    {{ population_id('peer_group') }} as population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    direction,
    provider_id,
    period_count,
    percent,
    nearest as numerator,
    denominator,
    nearest / denominator as raw_rate,
    lowest / denominator as lowest_rate,
    highest / denominator as highest_rate,
    if(is_higher, nearest, denominator - nearest) as successes,
    if(is_higher, lowest, denominator - highest) as successes_lower,
    if(is_higher, highest, denominator - lowest) as successes_upper
from directed
