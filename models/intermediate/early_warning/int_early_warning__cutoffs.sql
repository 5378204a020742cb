{% set most_integers = 1000 %}
{% set most_values = 100 %}
{% set steps_per_tenfold = 20 %}

with bands as (
    select * from {{ ref('stg_score_bands') }}
    where exists (select 1 from {{ ref('stg_vitals') }})
),

value_counts as (
    select
        score_key,
        score_id,
        score,
        count(*) as observation_count
    from {{ ref('int_early_warning__external_observations') }}
    group by score_key, score_id, score
),

external_scores as (
    select
        score_key,
        score_id,
        min(score) as lowest_score,
        max(score) as highest_score,
        count(*) as value_count,
        sum(observation_count) as observation_count,
        bool_and(score = floor(score) and abs(score) < 1e9)
        and max(score) - min(score) <= {{ most_integers }} as is_integer
    from value_counts
    group by score_key, score_id
),

integer_scores as (
    select
        score_key,
        score_id,
        lowest_score,
        highest_score
    from bands
    union
    select
        score_key + 1 as score_key,
        score_id || '_or_trigger' as score_id,
        lowest_score,
        highest_score
    from bands
    where is_trigger
    union
    select
        score_key,
        score_id,
        cast(lowest_score as int) as lowest_score,
        cast(highest_score as int) as highest_score
    from external_scores
    where is_integer
),

-- Each step of the grid leaves about 11% fewer observations positive than the one below it.
gridded as (
    select
        value_counts.score_key,
        value_counts.score_id,
        value_counts.score,
        external_scores.value_count <= {{ most_values }} as has_few_values,
        floor({{ steps_per_tenfold }} * log10(
            external_scores.observation_count / sum(value_counts.observation_count) over (
                partition by value_counts.score_key
                order by value_counts.score desc rows unbounded preceding
            )
        )) as grid_step
    from value_counts
    inner join external_scores on value_counts.score_key = external_scores.score_key
    where not external_scores.is_integer
),

grid as (
    select
        score_key,
        score_id,
        has_few_values,
        min(score) as score
    from gridded
    group by score_key, score_id, has_few_values, grid_step, case when has_few_values then score end
),

-- Each cutoff is rounded down to the fewest decimals that keep it above the one before.
spaced as (
    select
        *,
        power(10, least(greatest(0, ceil(-log10(coalesce(
            score - lag(score) over rising, (lead(score) over rising) - score, 1
        )))), 300)) as scale
    from grid
    window rising as (partition by score_key order by score)
),

cutoffs as (
    select
        score_key,
        score_id,
        {{ each(integers('lowest_score', 'highest_score')) }} as cutoff
    from integer_scores
    union
    select
        score_key,
        score_id,
        case when has_few_values then score else least(score, floor(score * scale) / scale) end
            as cutoff
    from spaced
)

select
    cast(score_key as int) as score_key,
    score_id,
    cast(row_number() over (partition by score_key order by cutoff) - 1 as smallint) as step,
    cast(cutoff as double) as cutoff
from cutoffs
