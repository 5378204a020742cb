-- A cell of a participant use file, or NULL for each of its ways of saying that nothing is known.
create macro nsqip_value(cell) as case
    when lower(trim(cell)) not in (
        '', '-99', '-99.0', 'null', 'unknown', 'unknown/not reported', 'none assigned', 'not entered'
    ) then trim(cell)
end;

-- Whether a complication column records an event. Its wording for one changes from year to year.
create macro nsqip_event(cell) as lower(nsqip_value(cell)) <> 'no complication';

-- The 2021 file has no RENAINSF column.
create macro nsqip_renal_insufficiency(cell, year) as
coalesce(nsqip_event(cell), if(trim(year) = '2021', false, null));

-- The indication for a colectomy, from an ICD-9-CM or ICD-10-CM diagnosis without its point.
create macro nsqip_colon_indication(code) as case
    when regexp_matches(code, '^(562[01][23]|578|5693|56985|K57.[13]|K92[012]|K625|K5521)')
        then 'hemorrhage'
    when regexp_matches(code, '^(562|K57)') then 'diverticulitis'
    when regexp_matches(code, '^(55[568]|00[89]|K5[012]|A0[49])') then 'enteritis_colitis'
    when regexp_matches(code, '^(1[4-9]\d|2[0-3]\d|C|D[0-4]|K635)') then 'neoplasm'
    when regexp_matches(code, '^(5602|K562)') then 'volvulus'
    when regexp_matches(code, '^(560|56983|K56|K631)') then 'obstruction_perforation'
    when regexp_matches(code, '^(557|K55[019])') then 'vascular_insufficiency'
    when code is not null then 'other'
end;

-- The race, from the wording of any year in lower case. Several races are `other`.
create macro nsqip_race(race) as case
    when regexp_matches(race, '^(white(, not .*)?|hispanic, white)$') then 'white'
    when regexp_matches(race, '^(black( or african american|, not .*)|hispanic, black)$') then 'black'
    when regexp_matches(race, '^(asian|native hawaiian)[^,]*$') then 'asian_or_pacific'
    when regexp_matches(race, '^american indian[^,]*$') then 'native_american'
    when race <> 'hispanic, color unknown' then 'other'
end;
