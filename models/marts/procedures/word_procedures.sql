with code_words as (
    {{ complexity_fit('code_words') }}
),

codes as (
    select * from {{ ref('int_procedures__codes') }}
),

words as (
    select
        procedure_code,
        unnest(words) as word
    from code_words
)

select
    words.word,
    words.procedure_code,
    codes.procedure_description,
    codes.code_number,
    codes.range_id
from words
inner join codes on words.procedure_code = codes.procedure_code
order by words.word, words.procedure_code
