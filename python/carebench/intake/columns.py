"""Finds a feed's columns in a sheet: by a mapping's expressions, else by their headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from carebench.errors import BuildError
from carebench.intake.aliases import bare, describe_headers, find_aliases, settle_unit
from carebench.intake.declarations import Feed
from carebench.intake.mappings import Entry, Layout, sql_names
from carebench.intake.sandbox import evaluate
from carebench.intake.sheets import NOTE, RAGGED, TOTAL, Sheet
from carebench.names import loose, snake
from carebench.sql import Connection

FILTERED = "left_out_by_mapping"
FILTER_FAILED = "mapping_where_failed"

_BRACKETS = re.compile(r"[(\[][^()\[\]]*[)\]]$")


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
    aliased: dict[str, str]
    """For a column that was found under an everyday name, its header."""


def map_columns(sandbox: Connection, sheet: Sheet, feed: Feed, entry: Entry) -> Mapped:
    declared = {loose(name): name for name in feed.columns}
    expressions = {
        declared.get(loose(name), snake(name)): sql for name, sql in entry.columns.items()
    }
    names = list(feed.columns)
    if feed.has_attributes and not entry.columns:
        names += [snake(cell) for cell in sheet.header if loose(cell) not in {"", *declared}]
    direct = _positions(sheet, [name for name in names if name not in expressions])
    direct |= _with_units(sheet, {*feed.columns} - {*direct, *expressions})
    aliases = find_aliases(feed, _free_headers(sheet, entry), {*direct, *expressions})
    direct |= {name: sheet.header.index(cell) for cell in aliases for name in aliases[cell]}
    if lacking := feed.lacking({*direct, *expressions}):
        raise LacksColumnsError(
            f"it has no column {', '.join(lacking)}, which {feed.name} needs. "
            "Rename a column, or name it under `columns` in mapping.yml."
        )
    mentioned = _positions(sheet, sql_names(entry.expressions))
    absent = [n for n in sql_names(entry.expressions, only_quoted=True) if sheet.find(n) is None]
    if absent and not entry.headers:
        raise LacksColumnsError(f'it has no column "{absent[0]}", which its mapping uses.')

    counts = [name for name, column in feed.columns.items() if column.type == "integer"]
    for name in (name for name in counts if name in direct and "%" in sheet.header[direct[name]]):
        raise BuildError(f"its {name} is headed as a percent, but must be a count. Rename it.")

    rows = sheet.rows(
        {f"_direct_{name}": position for name, position in direct.items()} | mentioned
    )
    cells = {name: rows[f"_direct_{name}"] for name in direct}
    for name in (name for name in direct if pa.types.is_nested(cells[name].type)):
        raise BuildError(f"its column {name} holds lists or records. Give each cell one value.")
    aliased = {}
    for cell, meanings in aliases.items():
        name = (
            settle_unit(feed, cell, meanings, cells[meanings[0]]) if meanings[1:] else meanings[0]
        )
        aliased[name] = cell
        for other in {*meanings} - {name}:
            del cells[other]
    failures = {}
    faults = _layout_faults(feed, rows, cells)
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
    return Mapped(cells, failures, rows["_line"], faults, aliased)


def header_warnings(sheet: Sheet, feed: Feed, entry: Entry, mapped: Mapped) -> Iterator[str]:
    """The headers that were read under another name, and those that perhaps should have been."""
    absent = {loose(name): name for name in feed.columns if name not in mapped.cells}
    used = {*map(loose, feed.columns)} - absent.keys()
    unused = []
    for cell in [] if entry.columns else _free_headers(sheet, entry):
        if cell in mapped.aliased.values() or not used.isdisjoint((loose(cell), bare(cell))):
            continue
        if close := get_close_matches(loose(_BRACKETS.sub("", cell)), absent, n=1, cutoff=0.8):
            name = absent[close[0]]
            yield f'the column "{cell}" is not used as {name}. Rename it if it should be.'
        else:
            unused.append(cell)
    yield from describe_headers(feed, mapped.aliased, unused, mapped.cells)


def _free_headers(sheet: Sheet, entry: Entry) -> list[str]:
    """The headers to which no shipped layout or mapped column gives a meaning."""
    taken = {"", *map(loose, sql_names([*entry.columns.values()]))}
    return [] if isinstance(entry, Layout) else [c for c in sheet.header if loose(c) not in taken]


def _with_units(sheet: Sheet, names: set[str]) -> dict[str, int]:
    """Where `Heart rate (bpm)` and the like are, if only one header could be meant."""
    cells = [*map(bare, sheet.header)]
    return {n: cells.index(loose(n)) for n in sorted(names) if cells.count(loose(n)) == 1}


def _layout_faults(
    feed: Feed, rows: pa.Table, cells: dict[str, pa.ChunkedArray]
) -> pa.ChunkedArray:
    """The rows' faults, given which of them lack a cell that the feed needs."""
    faults = rows["_fault"]
    required = [name for name, column in feed.columns.items() if column.required]
    if not required or not cells.keys() >= {*required}:
        return faults
    is_lacking = reduce(pc.or_, (cells[name].is_null() for name in required))
    if feed.kind == "seed" and len(required) == 1:
        # A phrase alone is a whole row here, such as an outcome with no name to show.
        return pc.if_else(
            pc.and_kleene(pc.equal(faults, NOTE), pc.invert(is_lacking)), None, faults
        )
    is_total = pc.and_(rows["_says_total"].fill_null(False), is_lacking)
    return pc.if_else(is_total, TOTAL, faults)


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
    return rows.drop(["_line", "_fault", "_says_total"]).filter(rows["_fault"].is_null())


def _positions(sheet: Sheet, names: list[str]) -> dict[str, int]:
    return {name: position for name in names if (position := sheet.find(name)) is not None}
