-- Functions for the SQL in feed declarations.

create macro intake.loose_id(id) as upper(translate(id, '- ', '__'));

-- The items of a list in a seed's cell.
create macro intake.items(cell) as
[trim(item) for item in string_split(coalesce(cell, ''), '|') if trim(item) <> ''];

create macro intake.column_name(id) as
trim(regexp_replace(lower(id), '[^\pL\pN]+', '_', 'g'), '_');

-- Whether a seed may add this column to surgical_cases. Intake's own queries use the last four.
create macro intake.is_free_case_column(name) as
regexp_matches(name, '^\pL') and name not in (
    'case_id', 'procedure_code', 'procedure_description', 'patient_id', 'provider_id',
    'operation_date', 'split', 'rowid', 'row_id', 'mark', 'rank'
);

-- The message for a feed's rows whose measure is not in the seed.
create macro intake.unknown_directions(feed, seed := 'intake.measures') as table
select
    'The direction of ' || count(*) || ' measure(s) is unknown, so they were skipped. '
    || 'Put these lines in measures.csv in the data or config folder, '
    || 'with higher or lower for the better direction:' || chr(10)
    || 'measure_id,direction' || chr(10)
    || array_to_string(list(quoted || ',higher or lower' order by quoted)[:50], chr(10))
from (
    select distinct if(
        regexp_matches(measure_id, '[,"]'),
        '"' || replace(measure_id, '"', '""') || '"',
        measure_id
    ) as quoted
    from query_table(feed)
    -- A rejected row of the seed has its own message, and may well give the direction.
    anti join (select measure_id as id from query_table(seed) where _action = 'rejected')
        on intake.loose_id(id) = intake.loose_id(measure_id)
    where _rule = 'unknown_direction'
)
having count(*) > 0;
