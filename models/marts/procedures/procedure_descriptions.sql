with code_words as (
    {{ complexity_fit('code_words') }}
),

codes as (
    select * from {{ ref('int_procedures__codes') }}
)

select
    codes.procedure_code,
    codes.procedure_description,
    codes.range_id,
    codes.description_count,
    len(code_words.words) as word_count,
    code_words.known_word_count,
    case
        when len(code_words.words) = 0 then 'no_description'
        when code_words.known_word_count = 0 then 'no_known_word'
        else 'ok'
    end as status
from codes
inner join code_words on codes.procedure_code = code_words.procedure_code
order by codes.procedure_code
