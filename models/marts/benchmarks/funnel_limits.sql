{% set levels = {'95': z_95(), '998': 3.090232} %}

with populations as (
    select * from {{ ref('populations') }}
),

observations as (
    select * from {{ ref('int_benchmarks__observations') }}
),

scaled as (
    select
        observations.*,
        populations.pooled_rate,
        populations.tau_squared,
        {{ arcsine('populations.pooled_rate') }} as centre,
        if(populations.tau_squared is null, null, 0.5 / sqrt(observations.denominator))
            as unadjusted_sd,
        sqrt(0.25 / observations.denominator + populations.tau_squared) as adjusted_sd
    from observations
    inner join populations on observations.population_id = populations.population_id
)

select
    population_id,
    measure_id,
    period_start,
    period_end,
    peer_group,
    provider_id,
    direction,
    denominator,
    raw_rate,
    pooled_rate,
    ({{ arcsine('raw_rate') }} - centre) / adjusted_sd as z_score,
    {%- for level, z in levels.items() %}
        {{ arcsine_rate('centre - ' ~ z ~ ' * adjusted_sd') }} as limit_{{ level }}_lower,
        {{ arcsine_rate('centre + ' ~ z ~ ' * adjusted_sd') }} as limit_{{ level }}_upper,
        {{ arcsine_rate('centre - ' ~ z ~ ' * unadjusted_sd') }} as unadjusted_{{ level }}_lower,
        {{ arcsine_rate('centre + ' ~ z ~ ' * unadjusted_sd') }} as unadjusted_{{ level }}_upper,
        -- A rounded percent is outside a limit only if every numerator that it allows is.
        case
            when lowest_rate > limit_{{ level }}_upper then 'high'
            when highest_rate < limit_{{ level }}_lower then 'low'
            when tau_squared is not null then 'none'
        end as outlier_{{ level }},
    {%- endfor %}
    if(tau_squared is null, 'one_provider', 'ok') as status
from scaled
order by population_id, provider_id
