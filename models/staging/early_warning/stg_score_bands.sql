with bands as (
    select
        *,
        case when sign = 'temperature_c' then 10 else 1 end as units,
        case level
            when 'no' then 0
            when 'yes' then 1
            else {{ consciousness_rank('level') }}
        end as level_rank,
        row_number() over (partition by score_id, sign order by points) = 1 as is_fewest,
        row_number() over (partition by score_id, sign order by points desc) = 1 as is_most
    from {{ feed('score_bands') }}
)

select
    score_id,
    2 * dense_rank() over (order by score_id) as score_key,
    sign,
    cast(coalesce(level_rank, ceil(greatest(minimum * units, 0) - 1e-6)) as int) as lowest,
    cast(coalesce(level_rank, floor(least(maximum * units, 999) + 1e-6)) as int) as highest,
    spo2_scale,
    cast(on_oxygen as int) as on_oxygen,
    points,
    coalesce(is_trigger, false) as is_trigger,
    cast(sum(case when is_fewest then least(points, 0) end) over score as int) as lowest_score,
    cast(sum(case when is_most then greatest(points, 0) end) over score as int) as highest_score
from bands
window score as (partition by score_id)
