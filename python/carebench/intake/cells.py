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
from carebench.intake.spellings import has_no_value, native_reading, readings
from carebench.sql import Connection, literal

NUMBERS = ("integer", "number", "percent")
DATES = ("date", "timestamp")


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
    choices = dict.fromkeys(cells, "first")
    choices |= _choose_decimal_mark(numbers, entry.decimal_mark, has_semicolons=has_semicolons)
    choices |= _choose_date_order(dates, entry.date_order)
    return {part.name: _judge(sandbox, part, choices[part.name]) for part in distinct}


def can_type_in_pieces(cells: Mapping[str, pa.ChunkedArray], columns: Mapping[str, Column]) -> bool:
    """Not if numbers or dates are text: their conventions are decided from the whole file."""
    return not any(_is_text(cells[n]) and columns[n].type in NUMBERS + DATES for n in cells)


def _is_text(values: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(values.type) or pa.types.is_large_string(values.type))


def _read(sandbox: Connection, name: str, column: Column, values: pa.ChunkedArray) -> _Distinct:
    encoded = values.dictionary_encode()
    unique = encoded.chunks[-1].dictionary if encoded.chunks else pa.array([], values.type)
    rows = sandbox.from_arrow(pa.table({"value": unique}))
    if native := native_reading(column, values.type):
        is_blank = "isnan(value)" if column.type == "number" else "false"
        rows = rows.select(f"{is_blank} as is_blank, {native} as first, first as second")
    else:
        selected = zip(readings(column), ("first", "second"), strict=False)
        text = f"nullif(trim({as_text('value', values.type)}, {literal(SPACES)}), '')"
        rows = (
            rows.select(f"{text} as text")
            .select("text, lower(text) as cell")
            .select(
                f"coalesce({has_no_value(column)}, true) or cell is null as is_blank, "
                "ends_with(cell, '%') as has_percent_sign, "
                + ", ".join(f"{sql} as {alias}" for sql, alias in selected)
            )
        )
    positions = pa.chunked_array([chunk.indices for chunk in encoded.chunks], pa.int32())
    # Every column's positions are held at once, and most need a byte a row.
    positions = positions.cast(pa.from_numpy_dtype(np.min_scalar_type(len(unique))))
    return _Distinct(name, column, _is_text(values), rows.to_arrow_table(), positions)


def _evidence(parts: Sequence[_Distinct]) -> list[str]:
    """The readings that some value can only be read under."""

    def only(this: str, other: str) -> bool:
        alone = pc.field(this).is_valid() & pc.field(other).is_null()
        return any(part.readings.filter(alone).num_rows for part in parts)

    return [this for this, other in (("first", "second"), ("second", "first")) if only(this, other)]


def _is_ambiguous(part: _Distinct) -> bool:
    return bool(part.readings.filter(pc.field("first") != pc.field("second")).num_rows)


def _choose_date_order(parts: Sequence[_Distinct], stated: str | None) -> dict[str, str]:
    evidence = [{"mdy": "first", "dmy": "second"}[stated]] if stated else _evidence(parts)
    for part in filter(_is_ambiguous, parts if len(evidence) != 1 else []):
        raise BuildError(
            f"dates in {part.name} could have the day or the month first. Write them as "
            "YYYY-MM-DD, or give this file an entry in mapping.yml with `date_order: dmy` or `mdy`."
        )
    return {part.name: f"coalesce({', '.join(evidence or ['first'])})" for part in parts}


def _choose_decimal_mark(
    parts: Sequence[_Distinct], stated: str | None, *, has_semicolons: bool
) -> dict[str, str]:
    evidence = [{".": "first", ",": "second"}[stated]] if stated else _evidence(parts)
    if not evidence and not has_semicolons:
        evidence = ["first"]
    if len(evidence) == 1:
        return {part.name: evidence[0] for part in parts}
    for part in filter(_is_ambiguous, parts):
        # In a count, 1,234 and 1.234 can only be thousands. 12.000 could be either.
        smaller = pc.min_element_wise(pc.field("first"), pc.field("second"))
        is_open = (pc.field("first") != pc.field("second")) & (pc.floor(smaller) == smaller)
        if evidence or part.column.type != "integer" or part.readings.filter(is_open).num_rows:
            raise BuildError(
                f"in {part.name}, a number written like 1,234 or 1.234 could have decimals or "
                'thousands. Give this file an entry in mapping.yml with `decimal_mark: ","` '
                'or `"."`.'
            )
    return {part.name: "greatest(first, second)" for part in parts}


def _judge(sandbox: Connection, part: _Distinct, choice: str) -> Typed:
    column = part.column
    tests = {"unreadable": "value is null"}
    if column.type == "integer":
        tests["not_a_whole_number"] = "value <> floor(value)"
    limits = [f"try_cast(value as {column.sql_type}) is null"]
    limits += [f"value < {column.minimum}"] * (column.minimum is not None)
    limits += [f"value > {column.maximum}"] * (column.maximum is not None)
    tests["out_of_range"] = " or ".join(limits)
    cases = " ".join(f"when {test} then '{problem}'" for problem, test in tests.items())
    judged = (
        sandbox.from_arrow(part.readings)
        .select(f"is_blank, if(is_blank, null, {choice}) as value")
        .select(f"value, case when is_blank then null {cases} end as problem")
        .select(
            f"if(problem is null, try_cast(value as {column.sql_type}), null) as value, problem"
        )
        .to_arrow_table()
    )
    has_problems = judged["problem"].null_count < judged.num_rows
    return Typed(
        judged["value"].take(part.positions),
        judged["problem"].take(part.positions) if has_problems else None,
        part.readings["has_percent_sign"].take(part.positions)
        if column.type == "percent"
        else None,
    )
