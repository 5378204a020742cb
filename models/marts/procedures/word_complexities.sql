with fitted as (
    {{ complexity_fit('weights') }}
),

word_spans as (
    select * from {{ ref('word_spans') }}
),

weights as (
    select
        outcome_id,
        unnest(words) as word,
        unnest(weights) as weight
    from fitted
)

select
    weights.outcome_id,
    weights.word,
    weights.weight,
    word_spans.procedure_count
from weights
inner join word_spans on weights.word = word_spans.word
order by weights.outcome_id, weights.word
