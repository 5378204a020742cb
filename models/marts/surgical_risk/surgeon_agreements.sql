with ratings as (
    select * from {{ ref('stg_surgeon_ratings') }}
),

tallies as (
    select
        scenario_id,
        rating,
        count(*) as rating_count,
        sum(count(*)) over (partition by scenario_id)::bigint as rater_count,
        sum(count(*)) over (
            partition by scenario_id order by rating range between 1 preceding and 1 following
        ) as near_count
    from ratings
    group by scenario_id, rating
)

select
    scenario_id,
    rater_count,
    rating as modal_rating,
    near_count / rater_count as agreement_rate
from tallies
-- Of ratings that tie for the mode, the one with most raters near it, then the lowest.
qualify
    row_number() over (
        partition by scenario_id order by rating_count desc, near_count desc, rating asc
    ) = 1
order by scenario_id
