"""SQL that reads the spellings of each type from `cell`, a trimmed text in lower case.

Numbers and dates have two readings, one for each convention: decimal point or comma, month or
day first. Which one a file uses is decided from all of its values.
"""

import pyarrow as pa

from carebench.intake.declarations import Column
from carebench.names import loose
from carebench.sql import literal

NO_VALUE = (
    *("not available", "not applicable", "not reported", "unknown", "missing"),
    *("n/a", "na", "#n/a", "nan", "null", "-", "--", ".", "*"),
)
YES = ("1", "1.0", "yes", "y", "true", "t")
NO = ("0", "0.0", "no", "n", "false", "f")

_GROUPING = " '\u2019\u00a0\u202f"
_TIME = (
    r"[ t:,]+(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? *([ap]m)? *(?:z|utc|([+-])(\d\d):?(\d\d)?)?$"
)
_OFFSET = r":\d\d(\.\d+)? *([ap]m)? *(z|utc|[+-]\d\d:?(\d\d)?)$"
_ISO = r"\d{4}-\d\d-\d\d[ t]\d\d:\d\d(:[0-5]\d(\.\d+)?(z|[+-]\d\d(:\d\d)?)?)?"


def readings(column: Column) -> list[str]:
    """One SQL expression for each reading of the column's cells. NULL is unreadable."""
    match column.type:
        case "text":
            return ["replace(text, '\u00a0', ' ')"]
        case "yes_no":
            return [f"case when cell in {YES} then true when cell in {NO} then false end"]
        case "category":
            return [_level(column)]
        case "integer" | "number":
            return [_number("cell", ".", ","), _number("cell", ",", ".")]
        case "percent":
            bare = f"rtrim(cell, {literal('%' + _GROUPING)})"
            return [_number(bare, ".", ","), _number(bare, ",", ".")]
        case "date":
            return [_date(order) for order in ("%m/%d", "%d/%m")]
        case "timestamp":
            return [_timestamp(order) for order in ("%m/%d", "%d/%m")]


def native_reading(column: Column, kind: pa.DataType) -> str | None:
    """SQL that reads `value` with no detour through text, if its type already fits the column."""
    if column.type == "timestamp" and pa.types.is_timestamp(kind):
        return _in_utc("value")
    if column.type == "number" and kind == pa.float64():
        return "case when isfinite(value) then value end"
    return None


def has_no_value(column: Column) -> str:
    """SQL that is true for a word that stands for a blank. An id or a level is never one."""
    if column.type == "text":
        return "cell in ('null', 'not available', '#n/a')"
    is_level = f"{_level(column)} is not null" if column.type == "category" else "false"
    return f"cell in {NO_VALUE} and not ({is_level})"


def _level(column: Column) -> str:
    """Punctuation is ignored, except a sign or a decimal point: `-1` and `1.5` are not 1 and 15."""
    spellings = [
        (spelling, literal(level))
        for level, others in column.levels.items()
        for spelling in (level, *others)
    ]
    exact = " ".join(f"when {literal(text.lower())} then {level}" for text, level in spellings)
    words = " ".join(f"when {literal(loose(text))} then {level}" for text, level in spellings)
    return rf"""coalesce(
        case regexp_replace(cell, '^(\d+)[.,]0+$', '\1') {exact} end,
        case when regexp_matches(cell, '\pL') then
            case regexp_replace(cell, '[^\pL\pN]', '', 'g') {words} end
        end)"""


def _number(cell: str, mark: str, separator: str) -> str:
    groups = separator + _GROUPING
    pattern = rf"[-+]?(\d*|[1-9]\d{{0,2}}([{groups}]\d{{3}})+)([{mark}]\d*)?(e[-+]?\d{{1,2}})?"
    signed = f"replace({cell}, '\u2212', '-')"
    digits = f"replace(translate({signed}, {literal(groups)}, ''), '{mark}', '.')"
    return (
        f"case when regexp_full_match({signed}, {literal(pattern)}) "
        f"then try_cast({digits} as double) end"
    )


def _date(order: str) -> str:
    day = f"regexp_replace(cell, '{_TIME}', '')"
    slashed = rf"regexp_replace({day}, '^(\d\d?)([a-z]{{3}})(\d+)$', '\1/\2/\3')"
    slashed = rf"regexp_replace({slashed}, '(\d)(?:st|nd|rd|th)\b', '\1')"
    slashed = f"regexp_replace({slashed}, '[-./, ]+', '/', 'g')"
    dated = (
        rf"regexp_replace(regexp_replace({slashed}, '/([7-9]\d)$', '/19\1'), '/(\d\d)$', '/20\1')"
    )
    named = "'%d/%b/%Y', '%d/%B/%Y', '%b/%d/%Y', '%B/%d/%Y'"
    return rf"""case
        when regexp_matches(cell, '^\d{{4}}[-./ ]')
            then try_strptime({slashed}, ['%Y/%m/%d', '%Y/%b/%d'])
        when regexp_full_match({day}, '(19|20)\d{{6}}') then try_strptime({day}, '%Y%m%d')
        -- Excel's day numbers from 1990 on. Smaller ones could be SAS's.
        when regexp_full_match(cell, '\d{{5}}(\.\d+)?') then
            case when cell::double between 32874 and 73050 then date '1899-12-30'
                + to_seconds(round(cell::double * 86400)::bigint) end
        when not regexp_matches({dated}, '/\d{{4}}$') then null
        when regexp_matches(cell, '^\d\d?\.\d\d?\.') then try_strptime({dated}, '%d/%m/%Y')
        else try_strptime({dated}, ['{order}/%Y', {named}])
    end"""


def _in_utc(moment: str) -> str:
    """A moment with no offset is in the connection's time zone."""
    return f"make_timestamp(epoch_us(try_cast({moment} as timestamptz)))"


def _timestamp(order: str) -> str:
    clock = f"({_date(order)} + {_time()})"
    return f"""case
        when regexp_full_match(cell, '{_ISO}') then {_in_utc("upper(cell)")}
        when regexp_matches(cell, '{_OFFSET}') then {clock}
        else {_in_utc(clock)}
    end"""


def _time() -> str:
    """The time of day less its offset, if it has one, as an interval."""
    hour, minute, second, half, sign, zone_hour, zone_minute = (
        f"regexp_extract(cell, '{_TIME}', {group})" for group in range(1, 8)
    )
    hours, minutes, seconds, zone_hours, zone_minutes = (
        f"coalesce(try_cast({part} as double), 0)"
        for part in (hour, minute, second, zone_hour, zone_minute)
    )
    clock = (
        f"case {half} when '' then {hours} when 'am' then {hours} % 12 else {hours} % 12 + 12 end"
    )
    offset = f"if({sign} = '-', -1, 1) * ({zone_hours} * 60 + {zone_minutes})"
    return (
        f"case when {hours} <= 24 and {minutes} < 60 and {seconds} < 61 then to_microseconds("
        f"round(1e6 * ((({clock}) * 60 + {minutes} - {offset}) * 60 + {seconds}))::bigint) end"
    )
