"""A sheet: one table of cells from any kind of file, with its header found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from carebench.errors import BuildError
from carebench.intake import limits
from carebench.names import loose

HEADER_SEARCH_ROWS = 50
SPACES = " \t\r\n\u00a0\u202f\u200b\ufeff"
NOTE = "note_row"
RAGGED = "wrong_number_of_cells"
REPEATED_HEADER = "repeated_header"
TOTAL = "total_row"
TOTAL_LABEL = "(?i)^(grand |sub-?)?totals?:?$"

_OTHER_HEADER = "other_header"


@dataclass(frozen=True)
class Body:
    """The records under a header."""

    batches: Iterable[pa.RecordBatch]
    number: Callable[[int], tuple[np.ndarray, dict[int, str]]]
    """Given how many records the batches held: their lines, and the fault of each other line."""


@dataclass(frozen=True)
class Sheet:
    name: str
    header: list[str]
    body: Callable[[], Body]
    has_semicolons: bool = False
    """Files with semicolons often, but not always, write decimals with a comma."""
    pieces: Callable[[], Iterator[Sheet]] | None = None
    """The same rows as several sheets, where the format can be read a part at a time."""
    has_data_above: bool = False

    def find(self, name: str) -> int | None:
        """The position of the column called `name`, ignoring case, spaces and punctuation."""
        found = [i for i, cell in enumerate(self.header) if loose(cell) == loose(name) != ""]
        exact = [i for i in found if self.header[i].casefold() == name.casefold()]
        if len(found) > 1 and len(exact) != 1:
            raise BuildError(f"more than one column is called {name}. Rename or remove one.")
        return next(iter(exact or found), None)

    def rows(self, wanted: Mapping[str, int]) -> pa.Table:
        """The wanted columns, `_line`, `_fault` and `_says_total`, for each row that has a cell."""
        limits.check_columns(len(self.header))
        if self.has_data_above:
            raise BuildError("it has rows of data above its header. Move the header to the top.")
        body = self.body()
        table = pa.concat_tables(_tidy(batch, wanted, self.header) for batch in body.batches)
        lines, faults = body.number(table.num_rows)
        if (row := pc.index(table["_fault"], _OTHER_HEADER).as_py()) >= 0:
            raise BuildError(
                f"line {lines[row]} starts a second table, whose columns differ from the first's. "
                "Save each table as a file or sheet of its own."
            )
        table = table.append_column("_line", pa.array(lines, pa.int64()))
        if not pc.all(table["_filled"], min_count=0).as_py():
            table = table.filter(table["_filled"])
        unparsed = pa.table(
            {"_line": list(faults), "_fault": list(faults.values())},
            schema=pa.schema({"_line": pa.int64(), "_fault": pa.string()}),
        )
        return pa.concat_tables([table.drop("_filled"), unparsed], promote_options="default")


def table_sheet(
    name: str, table: pa.Table, header: Sequence[str] | None = None, first_line: int = 1
) -> Sheet:
    """A sheet over a table that is already in memory."""

    def number(count: int) -> tuple[np.ndarray, dict[int, str]]:
        return np.arange(first_line, first_line + count), {}

    body = Body(list(with_empty_batch(table.to_reader())), number)
    return Sheet(name, list(header or table.column_names), lambda: body)


def with_empty_batch(reader: pa.RecordBatchReader) -> Iterator[pa.RecordBatch]:
    """The reader's batches, after an empty one that carries the schema when there is no row."""
    yield pa.RecordBatch.from_pylist([], schema=reader.schema)
    yield from reader


def header_score(cells: Sequence[str | None], vocabulary: Set[str]) -> tuple[int, int]:
    """The header is the first row with the most known names and then the most filled cells."""
    names = {loose(cell) for cell in cells if cell}
    return sum(name in vocabulary for name in names), len(names)


def find_header(top: Sequence[Sequence[str | None]], vocabulary: Set[str]) -> tuple[int, bool]:
    """The position of the header among the first rows, and whether data seems to lie above it."""
    best = max(range(len(top)), key=lambda row: header_score(top[row], vocabulary))
    # Of stacked tables, take the first. A row just above the header only groups its columns.
    best = next((row for row in range(best - 1) if _resembles(top[row], top[best])), best)
    width = sum(map(bool, top[best]))
    above = [[cell for cell in cells if cell] for cells in top[:best]]
    full = [cells for cells in above if len(cells) >= max(3, 0.75 * width)]
    return best, sum(any(re.fullmatch(r"[\d.,]+", cell) for cell in cells) for cells in full) > 1


def _words(cells: Sequence[str | None]) -> set[str]:
    return {loose(cell) for cell in cells if cell and any(map(str.isalpha, cell))}


def _resembles(cells: Sequence[str | None], header: Sequence[str | None]) -> bool:
    names = _words(header)
    return len(_words(cells) & names) > max(1, len(names) / 2)


def _tidy(batch: pa.RecordBatch, wanted: Mapping[str, int], header: Sequence[str]) -> pa.Table:
    cells = batch.columns
    for position in set(wanted.values()):
        cells[position] = _trimmed(cells[position])
    filled = reduce(pc.add, (pc.is_valid(column).cast(pa.int16()) for column in cells))
    fault = _header_rows(cells, header)
    says_total = pa.nulls(batch.num_rows, pa.bool_())
    if pa.types.is_string(cells[0].type):
        # A lone phrase in the first of several columns is a footnote or a section title.
        is_lone = pc.equal(filled, 1)
        if len(cells) > 1 and pc.any(is_lone).as_py():
            is_note = pc.and_kleene(is_lone, pc.match_substring(cells[0], " "))
            fault = pc.if_else(is_note, NOTE, fault)
        if pc.any(pc.less(filled, len(cells))).as_py():
            says_total = pc.match_substring_regex(cells[0], TOTAL_LABEL)
    return pa.table(
        {name: cells[position] for name, position in wanted.items()}
        | {"_fault": fault, "_says_total": says_total, "_filled": pc.greater(filled, 0)}
    )


def _header_rows(cells: Sequence[pa.Array], header: Sequence[str]) -> pa.Array:
    """The fault of each row that is a header, as files that were joined end to end have."""
    faults = pa.nulls(len(cells[0]), pa.string())
    names = pa.array(
        {spell(cell) for cell in header if _words([cell]) for spell in (str, str.lower, str.upper)},
        pa.string(),
    )
    texts = [column for column in cells if pa.types.is_string(column.type)]
    if len(texts) < len(cells) or not any(pc.any(pc.is_in(c, names)).as_py() for c in texts[:3]):
        return faults
    known = reduce(pc.add, (pc.is_in(column, names).cast(pa.int16()) for column in texts))
    is_suspect = pc.greater_equal(known, max(1, len(_words(header)) // 2))
    found = [
        REPEATED_HEADER
        if [loose(cell or "") for cell in row] == [*map(loose, header)]
        else _OTHER_HEADER
        if _resembles(row, header)
        else None
        for row in zip(*(column.filter(is_suspect).to_pylist() for column in texts), strict=True)
    ]
    return pc.replace_with_mask(faults, is_suspect, pa.array(found, pa.string()))


def _trimmed(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return column
    column = pc.utf8_trim(column.cast(pa.string()), SPACES + "\0")
    is_blank = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(is_blank, None, column) if pc.any(is_blank).as_py() else column
