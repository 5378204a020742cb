"""The Spark query that types a table's rows and marks those not kept, by the feed's declaration."""

from collections.abc import Iterator, Mapping

from carebench.errors import BuildError
from carebench.intake.aliases import describe_headers, find_aliases
from carebench.intake.declarations import Column, Feed
from carebench.intake.marking import row_tests
from carebench.intake.sheets import SPACES
from carebench.intake.spellings import has_no_value, word_reading
from carebench.names import loose, snake
from carebench.spark.dialect import identifier, text, translate, type_name

FLOATS = ("float", "double")
NUMBERS = ("tinyint", "smallint", "int", "bigint", "decimal", *FLOATS)
TIMES = ("timestamp", "timestamp_ntz", "date")
NESTED = ("array", "map", "struct", "variant", "binary")


def marked_rows(
    feed: Feed, table: str | None, kinds: Mapping[str, str], schema: str, time_zone: str
) -> str:
    """Every row, with `_action`, `_rule`, `_column` and `_blanked` as in the work database.

    `kinds` has each of the table's columns, and its Spark type with no parameters.
    """
    sources = _sources(feed, table, kinds)
    read, judged, typed, derived = [], [], [], []
    problems: dict[str, list[str]] = {"_bad_cell": [], "_blanked": []}
    for name, column in feed.columns.items():
        sql_type = "timestamp" if column.type == "timestamp" else type_name(column.sql_type)
        is_blank, value = "true", f"cast(null as {sql_type})"
        if source := sources.get(name):
            _check_type(column, f"{table}.{source}", kinds[source])
            is_blank, value = _reading(name, column, identifier(source), kinds[source], time_zone)
        read += [f"if({is_blank}, null, {value}) as {name}", f"{is_blank} as _{name}_is_blank"]
        judged.append(f"{_problem(name, column)} || ':{name}' as _{name}_problem")
        typed.append(f"cast(if(_{name}_problem is null, {name}, null) as {sql_type}) as {name}")
        derived.append(f"{translate(column.derive or name)} as {name}")
        rejects = column.required or column.strict
        problems["_bad_cell" if rejects else "_blanked"].append(f"_{name}_problem")
    if feed.has_attributes:
        read.append(f"{_attributes(kinds, set(sources.values()))} as attributes")
        typed.append("attributes")
        derived.append("attributes")
    cases = " ".join(f"when {test} then {mark}" for test, mark in row_tests(feed))
    # Spark cannot compare maps.
    values = [*feed.columns, *["array_sort(map_entries(attributes))"] * feed.has_attributes]
    columns = ", ".join(feed.value_columns)
    same_key = f"partition by {', '.join(feed.key)}, _mark order by _values"
    return f"""
        with read_rows as (
            select {", ".join(read)} from {table or "range(0)"}
        ),
        typed_rows as (
            select
                {", ".join(typed)},
                coalesce({", ".join(problems["_bad_cell"])}) as _bad_cell,
                concat_ws({", ".join(["','", *problems["_blanked"]])}) as _blanked
            from (select *, {", ".join(judged)} from read_rows)
        ),
        marked_rows as (
            select
                *, struct({", ".join(values)}) as _values,
                {translate(f"case {cases} end", schema, _rule="cast(null as string)")} as _mark
            from (select {", ".join(derived)}, _bad_cell, _blanked from typed_rows) as {feed.name}
        ),
        final_rows as (
            select {columns}, nullif(_blanked, '') as _blanked, split(case
                when _mark is not null then _mark
                when {feed.on_conflict != "keep"}
                    and first(_values) over whole_key != last(_values) over whole_key
                    then 'rejected:conflicting_duplicate'
                when lag(_values) over same_key = _values then 'skipped:exact_duplicate'
            end, ':') as _parts
            from marked_rows
            window
                same_key as ({same_key}),
                whole_key as ({same_key} rows between unbounded preceding and unbounded following)
        )
        select
            {columns}, _blanked, get(_parts, 0) as _action, get(_parts, 1) as _rule,
            nullif(get(_parts, 2), '') as _column
        from final_rows
    """


def column_warnings(feed: Feed, table: str | None, kinds: Mapping[str, str]) -> Iterator[str]:
    """The table's columns that are read under another name, and those that are not read."""
    sources = _sources(feed, table, kinds)
    aliased = {name: source for name, source in sources.items() if loose(source) != loose(name)}
    unused = [source for source in kinds if source not in sources.values()]
    return (f"{table}: {line}" for line in describe_headers(feed, aliased, unused, sources))


def _sources(feed: Feed, table: str | None, kinds: Mapping[str, str]) -> dict[str, str]:
    """The table's column for each of the feed's, whatever its case and punctuation."""
    sources = {}
    for name in feed.columns:
        match [source for source in kinds if loose(source) == loose(name)]:
            case [source]:
                sources[name] = source
            case [first, second, *_]:
                raise BuildError(f"In {table}, both {first} and {second} could be {name}.")
    try:
        aliases = find_aliases(feed, [*kinds], sources)
    except BuildError as error:
        raise BuildError(f"In {table}, {error}") from None
    for source, (name, *others) in aliases.items():
        if others:
            names = " or ".join([name, *others])
            raise BuildError(f"{table}.{source} has no unit. Rename it to {names} in a view.")
        sources[name] = source
    if table and (lacking := feed.lacking(set(sources))):
        raise BuildError(
            f"{table} cannot be read as {feed.name}: it has no {' and no '.join(lacking)}. "
            f"Its columns are {', '.join(kinds)}. Rename them in a view."
        )
    return sources


def _check_type(column: Column, label: str, kind: str) -> None:
    match column.type:
        case "timestamp":
            fits, wanted = kind in TIMES, "a timestamp"
        case "number" | "integer":
            fits, wanted = kind in NUMBERS, "a number"
        case _:
            fits, wanted = kind not in NESTED, "a single value"
    if not fits:
        raise BuildError(f"{label} has the type {kind}, but must be {wanted}. Cast it in a view.")


def _reading(name: str, column: Column, cell: str, kind: str, zone: str) -> tuple[str, str]:
    """SQL for whether a cell is blank, and for its value, which is NULL if it is unreadable."""
    match column.type:
        case "timestamp":
            return f"{cell} is null", cell if kind == "timestamp" else _instant(cell, zone)
        case "number" | "integer":
            # Through text, a float of 38.05 stays 38.05.
            number = f"cast({f'cast({cell} as string)' if kind == 'float' else cell} as double)"
            is_blank = f"({cell} is null or isnan({number}))"
            return is_blank, f"if(abs({number}) < double('inf'), {number}, null)"
    return _spelled(name, column, cell, kind)


def _problem(name: str, column: Column) -> str:
    """SQL for why the column cannot take a value that was read, else NULL."""
    tests = [(f"{name} is null", "unreadable")]
    if column.type == "integer":
        tests.append((f"{name} % 1 != 0", "not_a_whole_number"))
    for limit, past in ((column.minimum, "<"), (column.maximum, ">")):
        if limit is not None:
            tests.append((f"{name} {past} {limit}", "out_of_range"))
    cases = " ".join(f"when {test} then '{problem}'" for test, problem in tests)
    return f"case when _{name}_is_blank then null {cases} end"


def _spelled(name: str, column: Column, cell: str, kind: str) -> tuple[str, str]:
    written = f"cast({cell} as string)"
    if kind in FLOATS:
        # Spark would write the id 12345678.0 as 1.2345678E7.
        whole = f"cast(cast({cell} as bigint) as string)"
        written = f"case when {cell} % 1 = 0 then {whole} when not isnan({cell}) then {written} end"
    trimmed = f"nullif(btrim({written}, {text(SPACES)}), '')"
    names = {"text": trimmed, "cell": f"lower({trimmed})"}
    value = translate(word_reading(name, column), **names)
    is_blank = f"cell is null or ({has_no_value(name, column)})"
    return f"({translate(is_blank, first=value, **names)})", value


def _instant(cell: str, zone: str) -> str:
    """A local time in the hour that repeats is the second, as in a file. Spark takes the first."""
    local, shift = f"cast({cell} as timestamp_ntz)", "interval 3 hours"
    usual = f"convert_timezone('{zone}', 'UTC', {local})"
    later = f"convert_timezone('{zone}', 'UTC', {local} + {shift}) - {shift}"
    in_utc = f"if(convert_timezone('UTC', '{zone}', {later}) = {local}, {later}, {usual})"
    return f"cast(cast({in_utc} as string) || 'Z' as timestamp)"


def _attributes(kinds: Mapping[str, str], used: set[str]) -> str:
    entries = []
    for source, kind in kinds.items():
        if source not in used and kind not in NESTED:
            column = Column(description=source)
            is_blank, value = _spelled(snake(source), column, identifier(source), kind)
            entries.append(f"{text(snake(source))}, if({is_blank}, null, {value})")
    attributes = f"cast(map({', '.join(entries)}) as map<string, string>)"
    return f"map_filter({attributes}, (name, value) -> value is not null)"
