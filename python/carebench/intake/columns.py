"""Finds a feed's columns in a sheet: by a mapping's expressions, else by their headers."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from carebench.errors import BuildError
from carebench.intake.declarations import Feed
from carebench.intake.mappings import Entry, sql_names
from carebench.intake.sandbox import evaluate
from carebench.intake.sheets import RAGGED, Sheet
from carebench.names import loose, snake
from carebench.sql import Connection

FILTERED = "left_out_by_mapping"
FILTER_FAILED = "mapping_where_failed"


class LacksColumnsError(BuildError):
    """A sheet is not of the layout that was expected."""


@dataclass(frozen=True)
class Mapped:
    cells: dict[str, pa.ChunkedArray]
    """The feed's columns and attributes that the sheet supplies, not yet typed."""
    failures: dict[str, pa.ChunkedArray]
    """For a column whose expression failed on some rows, which rows."""
    lines: pa.ChunkedArray
    faults: pa.ChunkedArray


def map_columns(sandbox: Connection, sheet: Sheet, feed: Feed, entry: Entry) -> Mapped:
    declared = {loose(name): name for name in feed.columns}
    expressions = {
        declared.get(loose(name), snake(name)): sql for name, sql in entry.columns.items()
    }
    names = list(feed.columns)
    if feed.has_attributes and not entry.columns:
        names += [snake(cell) for cell in sheet.header if loose(cell) not in {"", *declared}]
    direct = _positions(sheet, [name for name in names if name not in expressions])
    if lacking := feed.lacking({*direct, *expressions}):
        raise LacksColumnsError(
            f"it has no column {', '.join(lacking)}, which {feed.name} needs. "
            "Rename a column, or name it under `columns` in mapping.yml."
        )
    mentioned = _positions(sheet, sql_names(entry.expressions))
    absent = [n for n in sql_names(entry.expressions, only_quoted=True) if sheet.find(n) is None]
    if absent and not entry.headers:
        raise LacksColumnsError(f'it has no column "{absent[0]}", which its mapping uses.')

    rows = sheet.rows(
        {f"_direct_{name}": position for name, position in direct.items()} | mentioned
    )
    cells = {name: rows[f"_direct_{name}"] for name in direct}
    failures = {}
    faults = rows["_fault"]
    if entry.expressions:
        inputs = rows.select([*mentioned, "_line"])
        for name in absent:
            inputs = inputs.append_column(name, pa.nulls(rows.num_rows, pa.string()))
        is_wanted = f"coalesce(({entry.where or 'true'}\n)::boolean, false)"
        wanted, *results = evaluate(sandbox, inputs, sheet.name, [is_wanted, *expressions.values()])
        filtered = pc.if_else(pc.struct_field(wanted, 0), None, FILTERED)
        faults = pc.coalesce(faults, pc.if_else(wanted.is_null(), FILTER_FAILED, filtered))
        for name, result in zip(expressions, results, strict=True):
            cells[name] = pc.struct_field(result, 0)
            if result.null_count:
                failures[name] = result.is_null()
    if faults.null_count < len(faults):
        cells = {name: pc.if_else(faults.is_null(), cell, None) for name, cell in cells.items()}
    return Mapped(cells, failures, rows["_line"], faults)


def query_input(sheet: Sheet, query: str) -> pa.Table:
    """A sheet's rows, with its columns spelled as the query spells them."""
    spelled = {position: name for name, position in _positions(sheet, sql_names([query])).items()}
    rows = sheet.rows(
        {
            spelled.get(position, cell): position
            for position, cell in enumerate(sheet.header)
            if cell
        }
    )
    # Only the query's rows are accounted for, so a damaged line here could not be counted.
    if line := pc.min(rows["_line"].filter(pc.equal(rows["_fault"], RAGGED))).as_py():
        raise BuildError(f"line {line} of {sheet.name} has the wrong number of cells. Correct it.")
    return rows.drop(["_line", "_fault"]).filter(rows["_fault"].is_null())


def _positions(sheet: Sheet, names: list[str]) -> dict[str, int]:
    return {name: position for name in names if (position := sheet.find(name)) is not None}
