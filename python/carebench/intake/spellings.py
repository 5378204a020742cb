"""SQL that reads the spellings of each type from `cell`, a trimmed text in lower case.

Numbers and dates have two readings, one for each convention: decimal point or comma, month or
day first. Which one a file uses is decided from all of its values.
"""

from collections import Counter
from collections.abc import Mapping

import pyarrow as pa

from carebench.intake.declarations import Column
from carebench.names import loose
from carebench.sql import literal

NO_VALUE = (
    *("not available", "not applicable", "not reported", "unknown", "missing"),
    *("n/a", "na", "#n/a", "nan", "null", "-", "--", ".", "*"),
)
YES = ("1", "yes", "y", "true", "t")
NO = ("0", "no", "n", "false", "f")
DOTTED_DATE = r"^\d\d?\. ?\d\d?\."

_GROUPING = " '\u2019\u00a0\u202f"
_TIME = (
    r"[ t:,]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?[ \x{a0}\x{202f}]*(?:([ap])\.?m\.?)? *"
    r"(z|utc|([+-])(\d\d):?(\d\d)?)?$"
)
_TIME_PARTS = ["hours", "minutes", "seconds", "half", "zone", "sign", "zone_hours", "zone_minutes"]
_ISO = r"\d{4}-\d\d-\d\d[ t]\d\d:\d\d(:[0-5]\d(\.\d+)?(z|[+-]\d\d(:\d\d)?)?)?"


def readings(name: str, column: Column) -> str:
    """A query over `cells` that adds `first`, and `second` if there is one. NULL is unreadable."""
    source = "cells"
    match column.type:
        case "text" | "yes_no" | "category":
            both = [word_reading(name, column)]
        case "integer" | "number" | "percent":
            cell = f"rtrim(cell, {literal('%' + _GROUPING)})" if column.takes_sign else "cell"
            source = f"(select cell, replace({cell}, '\u2212', '-') as signed from cells)"
            both = [_number(".", ","), _number(",", ".")]
        case "date":
            source = _dates("(select cell, cell as free from cells)")
            both = ["month_first", "day_first"]
        case "timestamp":
            # Most are ISO 8601 and many are distinct, so those skip the slow way.
            free = f"if(regexp_full_match(cell, '{_ISO}'), null, cell)"
            source = _clocks(_dates(f"(select cell, {free} as free from cells)"))
            both = [_timestamp("month_first"), _timestamp("day_first")]
    aliased = (f"{sql} as {alias}" for sql, alias in zip(both, ("first", "second"), strict=False))
    return f"select cell, {', '.join(aliased)} from {source}"


def word_reading(name: str, column: Column) -> str:
    """SQL for the one reading of a text, a level, or a yes or no."""
    if column.type == "yes_no":
        word = r"regexp_replace(cell, '[.,]0*$', '')"
        return f"case when {word} in {YES} then true when {word} in {NO} then false end"
    return _level(column) if column.type == "category" else _text(name, column)


def native_reading(column: Column, kind: pa.DataType) -> str | None:
    """SQL that reads `value` with no detour through text, if its type already fits the column."""
    if column.type == "timestamp" and pa.types.is_timestamp(kind):
        return _in_utc("value")
    if column.type == "number" and kind == pa.float64():
        return "case when isfinite(value) then value end"
    return None


def has_no_value(name: str, column: Column) -> str:
    """SQL that is true for a word that stands for a blank. A key or a level is never one.

    R writes a missing `patient_id` as NA, which would make one patient of many.
    """
    if column.type == "text" and not _is_optional_id(name, column):
        return "cell in ('null', 'not available', '#n/a')"
    if column.type == "category":
        return f"cell in {NO_VALUE} and first is null"
    return f"cell in {NO_VALUE}"


def _is_optional_id(name: str, column: Column) -> bool:
    return name.endswith("_id") and not column.required


def _text(name: str, column: Column) -> str:
    """Exports write `="010001"` to keep a zero. In `1.23E+11`, a spreadsheet has lost digits."""
    text = r"""regexp_replace(nfc_normalize(replace(text, chr(160), ' ')), '^="(.+)"$', '\1')"""
    if _is_optional_id(name, column):
        # One blank makes pandas write the rest of a column's ids as 1001.0.
        text = rf"regexp_replace({text}, '^(\d+)\.0$', '\1')"
    lost = r"#(ref!|value!|div/0!|name\?|num!|formula!)"
    lost += r"|\d([.,]\d+)?e\+\d\d" * name.endswith(("_id", "_code"))
    return f"if(regexp_full_match(cell, '{lost}'), null, {text})"


def _level(column: Column) -> str:
    """Punctuation is ignored, except a sign or a decimal point: `-1` and `1.5` are not 1 and 15."""
    spellings = {
        spelling.lower(): level
        for level, others in column.levels.items()
        for spelling in (level, *others)
    }
    # Without its sign, `A` is neither `A+` nor `A-`.
    bare = {(loose(text), level) for text, level in spellings.items()}
    uses = Counter(text for text, _ in bare)
    words = {text: level for text, level in sorted(bare) if uses[text] == 1}
    return rf"""coalesce(
        {_look_up(r"regexp_replace(cell, '^(\d+)[.,]0+$', '\1')", spellings)},
        case when regexp_matches(cell, '\pL') then
            {_look_up(r"regexp_replace(cell, '[^\pL\pN]', '', 'g')", words)}
        end)"""


def _look_up(key: str, table: Mapping[str, str]) -> str:
    """A CASE would take ten times as long to plan."""
    keys, values = (f"[{', '.join(map(literal, part))}]" for part in (table, table.values()))
    return f"({values}::varchar[])[list_position({keys}::varchar[], {key})]"


def _number(mark: str, separator: str) -> str:
    groups = separator + _GROUPING
    pattern = rf"[-+]?(\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)([{mark}]\d*)?(e[-+]?\d{{1,2}})?"
    digits = f"replace(translate(signed, {literal(groups)}, ''), '{mark}', '.')"
    return f"if(regexp_full_match(signed, {literal(pattern)}), try_cast({digits} as double), null)"


def _dates(source: str) -> str:
    """`source` with its `free` text read as `month_first` and `day_first`."""
    slashed = r"regexp_replace(day, '^(\d\d?)([a-z]{3})(\d+)$', '\1/\2/\3')"
    slashed = rf"regexp_replace({slashed}, '(\d)(?:st|nd|rd|th)\b', '\1')"
    slashed = rf"regexp_replace({slashed}, '[-./, \x{{a0}}]+', '/', 'g')"
    slashed = rf"regexp_replace({slashed}, '\bsept\b', 'sep')"
    dated = r"regexp_replace(regexp_replace(slashed, '/([7-9]\d)$', '/19\1'), '/(\d\d)$', '/20\1')"
    return rf"""(
        with days as (select *, regexp_replace(free, '{_TIME}', '') as day from {source}),
        slashes as (select *, {slashed} as slashed from days),
        years as (
            select *, nullif(regexp_extract({dated}, '.*/\d{{4}}$'), '') as year_last
            from slashes
        ),
        plain as (
            select cell, free, year_last, case
                when regexp_matches(free, '^\d{{4}}[-./ ]')
                    then try_strptime(slashed, ['%Y/%m/%d', '%Y/%b/%d'])
                when regexp_full_match(day, '(19|20)\d{{6}}') then try_strptime(day, '%Y%m%d')
                -- Excel's day numbers from 1990 on. Smaller ones could be SAS's.
                when regexp_full_match(free, '\d{{5}}([.,]\d+)?') then
                    case when cell[:5]::int between 32874 and 73050 then date '1899-12-30'
                        + to_seconds(round(replace(cell, ',', '.')::double * 86400)::bigint) end
                else try_strptime(year_last, ['%d/%b/%Y', '%d/%B/%Y', '%b/%d/%Y', '%B/%d/%Y'])
            end as moment
            from years
        )
        select
            cell,
            free,
            coalesce(moment, try_strptime(year_last, '%m/%d/%Y')) as month_first,
            coalesce(moment, try_strptime(year_last, '%d/%m/%Y')) as day_first
        from plain
    )"""


def _in_utc(moment: str) -> str:
    """A moment with no offset is in the connection's time zone."""
    return f"make_timestamp(epoch_us(try_cast({moment} as timestamptz)))"


def _timestamp(day: str) -> str:
    return f"""case
        when free is null then {_in_utc("upper(cell)")}
        when has_offset then {day} + clock
        else {_in_utc(f"{day} + clock")}
    end"""


def _clocks(source: str) -> str:
    """`source` with `clock`: the time of day less its offset, if it has one, as an interval."""
    hours, minutes, seconds, zone_hours, zone_minutes = (
        f"coalesce(try_cast(parts.{part} as double), 0)"
        for part in ("hours", "minutes", "seconds", "zone_hours", "zone_minutes")
    )
    hour = f"""case
        when parts.half = 'p' then {hours} % 12 + 12
        when parts.half = 'a' then if({hours} <= 12, {hours} % 12, null)
        else {hours}
    end"""
    offset = f"if(parts.sign = '-', -1, 1) * ({zone_hours} * 60 + {zone_minutes})"
    return f"""(
        select *, parts.zone <> '' as has_offset,
            case when {hours} * 60 + {minutes} <= 1440 and {minutes} < 60 and {seconds} < 61
                then to_microseconds(
                    round(1e6 * ((({hour}) * 60 + {minutes} - {offset}) * 60 + {seconds}))::bigint
                )
            end as clock
        from (select *, regexp_extract(free, '{_TIME}', {_TIME_PARTS}) as parts from {source})
    )"""
