"""A sheet: one table of cells from any kind of file, with its header found."""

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

    def find(self, name: str) -> int | None:
        """The position of the column called `name`, ignoring case, spaces and punctuation."""
        found = [i for i, cell in enumerate(self.header) if loose(cell) == loose(name) != ""]
        exact = [i for i in found if self.header[i].casefold() == name.casefold()]
        if len(found) > 1 and len(exact) != 1:
            raise BuildError(f"more than one column is called {name}. Rename or remove one.")
        return next(iter(exact or found), None)

    def rows(self, wanted: Mapping[str, int]) -> pa.Table:
        """The wanted columns, `_line` and `_fault`, for every row that is not empty."""
        limits.check_columns(len(self.header))
        body = self.body()
        table = pa.concat_tables(_tidy(batch, wanted) for batch in body.batches)
        lines, faults = body.number(table.num_rows)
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


def _tidy(batch: pa.RecordBatch, wanted: Mapping[str, int]) -> pa.Table:
    cells = batch.columns
    for position in set(wanted.values()):
        cells[position] = _trimmed(cells[position])
    filled = reduce(pc.add, (pc.is_valid(column).cast(pa.int16()) for column in cells))
    fault = pa.nulls(batch.num_rows, pa.string())
    # A lone phrase in the first of several columns is a footnote or a section title.
    is_lone = pc.equal(filled, 1)
    if len(cells) > 1 and pa.types.is_string(cells[0].type) and pc.any(is_lone).as_py():
        fault = pc.if_else(pc.and_(is_lone, pc.match_substring(cells[0], " ")), NOTE, fault)
    return pa.table(
        {name: cells[position] for name, position in wanted.items()}
        | {"_fault": fault, "_filled": pc.greater(filled, 0)}
    )


def _trimmed(column: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type not in (pa.string(), pa.large_string(), pa.string_view(), pa.null()):
        return column
    column = pc.utf8_trim(column.cast(pa.string()), SPACES + "\0")
    is_blank = pc.equal(pc.binary_length(column), 0)
    return pc.if_else(is_blank, None, column) if pc.any(is_blank).as_py() else column
