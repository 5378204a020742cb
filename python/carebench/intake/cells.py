"""Types a sheet's columns. Each distinct value is read once, so cost follows variety, not rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from carebench.errors import BuildError
from carebench.intake.declarations import Column
from carebench.intake.mappings import Entry
from carebench.intake.sandbox import as_text
from carebench.intake.sheets import SPACES
from carebench.intake.spellings import DOTTED_DATE, has_no_value, native_reading, readings
from carebench.sql import Connection, literal

NUMBERS = ("integer", "number", "percent")
DATES = ("date", "timestamp")
NARROWED = {
    "integer": (pa.int64(), 2**53),
    "percent": (pa.decimal128(9, 6), 999),
    "date": (pa.date32(), None),
}
"""The types that are read as wider ones: what each is stored as, and the size that it can hold."""


@dataclass(frozen=True)
class Typed:
    values: pa.ChunkedArray
    problems: pa.ChunkedArray | None
    """Why each value could not be taken. None where every value could."""
    has_percent_sign: pa.ChunkedArray | None


@dataclass(frozen=True)
class _Distinct:
    """A column's distinct values with their readings, and each row's position among them."""

    name: str
    column: Column
    is_text: bool
    readings: pa.Table
    positions: pa.ChunkedArray


def type_columns(
    sandbox: Connection,
    cells: Mapping[str, pa.ChunkedArray],
    columns: Mapping[str, Column],
    entry: Entry,
    *,
    has_semicolons: bool,
) -> dict[str, Typed]:
    distinct = [_read(sandbox, name, columns[name], values) for name, values in cells.items()]
    numbers = [part for part in distinct if part.is_text and part.column.type in NUMBERS]
    dates = [part for part in distinct if part.is_text and part.column.type in DATES]
    choices = {name: ["first"] for name in cells}
    choices |= _choose_decimal_mark(numbers, entry.decimal_mark, has_semicolons=has_semicolons)
    choices |= _choose_date_order(dates, entry.date_order)
    return {part.name: _judge(part, choices[part.name]) for part in distinct}


def can_type_in_pieces(cells: Mapping[str, pa.ChunkedArray], columns: Mapping[str, Column]) -> bool:
    """Not if numbers or dates are text: their conventions are decided from the whole file."""
    return not any(_is_text(cells[n]) and columns[n].type in NUMBERS + DATES for n in cells)


def _is_text(values: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(values.type) or pa.types.is_large_string(values.type))


def _read(sandbox: Connection, name: str, column: Column, values: pa.ChunkedArray) -> _Distinct:
    encoded = values.dictionary_encode()
    unique = encoded.chunks[-1].dictionary if encoded.chunks else pa.array([], values.type)
    if native := native_reading(column, values.type):
        is_blank = "isnan(value)" if column.type == "number" else "false"
        query = f"select {is_blank} as is_blank, false as has_percent_sign, {native} as first "
        query += "from _values"
    else:
        text = f"nullif(trim({as_text('value', values.type)}, {literal(SPACES)}), '')"
        query = f"""
            with texts as (select {text} as text from _values),
            cells as (select text, lower(text) as cell from texts)
            select
                coalesce({has_no_value(name, column)}, true) or cell is null as is_blank,
                ends_with(cell, '%') as has_percent_sign,
                columns('^(cell|first|second)$')
            from ({readings(name, column)})
        """
    sandbox.register("_values", pa.table({"value": unique}))
    rows = sandbox.sql(query).to_arrow_table()
    sandbox.unregister("_values")
    positions = pa.chunked_array([chunk.indices for chunk in encoded.chunks], pa.int32())
    # Every column's positions are held at once, and most need a byte a row.
    positions = positions.cast(pa.from_numpy_dtype(np.min_scalar_type(len(unique))))
    return _Distinct(name, column, _is_text(values), rows, positions)


def _evidence(parts: Sequence[_Distinct]) -> list[str]:
    """The readings that some value can only be read under."""

    def only(this: str, other: str) -> bool:
        alone = pc.field(this).is_valid() & pc.field(other).is_null()
        return any(part.readings.filter(alone).num_rows for part in parts)

    return [this for this, other in (("first", "second"), ("second", "first")) if only(this, other)]


def _is_ambiguous(part: _Distinct, condition: pc.Expression) -> bool:
    """Whether the two readings differ for some value that meets the condition."""
    differs = pc.field("first") != pc.field("second")
    return bool(part.readings.filter(differs & condition).num_rows)


def _choose_date_order(parts: Sequence[_Distinct], stated: str | None) -> dict[str, list[str]]:
    evidence = [{"mdy": "first", "dmy": "second"}[stated]] if stated else _evidence(parts)
    # With nothing to say otherwise, 01.02.2024 has the day first.
    is_open = ~pc.match_substring_regex(pc.field("cell"), DOTTED_DATE) | pc.scalar(bool(evidence))
    for part in parts if len(evidence) != 1 else []:
        if _is_ambiguous(part, is_open):
            raise BuildError(
                f"dates in {part.name} could have the day or the month first. Write them as "
                "YYYY-MM-DD, or give this file an entry in mapping.yml with `date_order: dmy` "
                "or `mdy`."
            )
    return {part.name: evidence or ["second"] for part in parts}


def _choose_decimal_mark(
    parts: Sequence[_Distinct], stated: str | None, *, has_semicolons: bool
) -> dict[str, list[str]]:
    evidence = [{".": "first", ",": "second"}[stated]] if stated else _evidence(parts)
    if len(evidence) == 1:
        return {part.name: evidence for part in parts}
    takes_points = not evidence and not has_semicolons
    for part in parts:
        is_open = pc.scalar(True)
        if not evidence and part.column.type == "integer":
            # In a count, 1,234 and 1.234 can only be thousands. 12.000 could be either.
            smaller = pc.min_element_wise(pc.field("first"), pc.field("second"))
            is_open = (pc.floor(smaller) == smaller) & pc.scalar(has_semicolons)
        elif takes_points:
            is_open = pc.match_substring(pc.field("cell"), ",")
        if _is_ambiguous(part, is_open):
            raise BuildError(
                f"in {part.name}, a number written like 1,234 or 1.234 could have decimals or "
                'thousands. Give this file an entry in mapping.yml with `decimal_mark: ","` '
                'or `"."`.'
            )
    return {part.name: ["first"] if takes_points else ["first", "second"] for part in parts}


def _judge(part: _Distinct, choice: Sequence[str]) -> Typed:
    """Take the chosen reading, or the larger of two, and check it against the declaration."""
    column, is_blank = part.column, part.readings["is_blank"]
    chosen = [part.readings[reading] for reading in choice]
    value = pc.max_element_wise(*chosen) if len(chosen) > 1 else chosen[0]
    stored_type, size = NARROWED.get(column.type, (value.type, None))
    tests = [("unreadable", value.is_null())]
    if column.type == "integer":
        tests.append(("not_a_whole_number", pc.not_equal(value, pc.floor(value))))
    if size:
        tests.append(("out_of_range", pc.greater(pc.abs(value), float(size))))
    for limit, is_past in ((column.minimum, pc.less), (column.maximum, pc.greater)):
        if limit is not None:
            tests.append(("out_of_range", is_past(value, limit)))
    none = pa.scalar(None, pa.string())
    problem = pc.coalesce(*(pc.if_else(fails, name, none) for name, fails in tests))
    value = pc.if_else(pc.or_(is_blank, problem.is_valid()), None, value)
    problem = pc.if_else(is_blank, none, problem)
    return Typed(
        value.cast(stored_type, safe=False).take(part.positions),
        problem.take(part.positions) if problem.null_count < len(problem) else None,
        part.readings["has_percent_sign"].take(part.positions) if column.takes_sign else None,
    )
