with word_procedures as (
    select * from {{ ref('word_procedures') }}
),

spans as (
    select
        word,
        count(*) as procedure_count,
        min(procedure_code) as first_code,
        max(procedure_code) as last_code,
        nullif(count(distinct range_id), 0) as range_count,
        list(procedure_description order by procedure_code) as descriptions
    from word_procedures
    group by word
)

select
    word,
    row_number() over (order by procedure_count desc, word asc) as word_rank,
    procedure_count,
    first_code,
    last_code,
    range_count,
    concat_ws(
        ' | ',
        descriptions[1],
        if(procedure_count > 2, descriptions[(procedure_count + 1) // 2], null),
        if(procedure_count > 1, descriptions[procedure_count], null)
    ) as examples
from spans
order by word_rank
