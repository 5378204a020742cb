"""Delimited text. The dialect is stated, never sniffed, and every line is accounted for."""

import csv
import io
import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from carebench.errors import BuildError
from carebench.intake import limits
from carebench.intake.sheets import (
    HEADER_SEARCH_ROWS,
    NOTE,
    RAGGED,
    Body,
    Sheet,
    find_header,
    header_score,
    with_empty_batch,
)

DELIMITERS = ",;\t|"
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
UNIT_SEPARATOR = "\x1f"
BLOCK_BYTES = 16 * limits.MAX_LINE_BYTES

# How an accented letter in UTF-8 looks when it is read as Windows-1252.
_GARBLED = re.compile("Ã".encode() + rb"\xc2[\xa0-\xbf]")

csv.field_size_limit(max(BLOCK_BYTES, csv.field_size_limit()))


def read_delimited(name: str, data: bytes, vocabulary: Set[str], names: Sequence[str]) -> Sheet:
    """Read text. `names` stands in for a missing header; with one name, a line is one cell."""
    decoded = from_bytes(data, cp_isolation=ENCODINGS, threshold=9, preemptive_behaviour=False)
    # The library's own favourite can be Windows-1252 for a short file that is valid UTF-8.
    if (best := min(decoded, key=lambda m: ENCODINGS.index(m.encoding), default=None)) is None:
        raise BuildError("it is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    if (text := best.output()) == data:
        text = data  # The caller keeps its bytes, so a copy would double the memory.
    _check_decoding(text, best.encoding)
    limits.check_lines(text)
    tops = {delimiter: list(_opening_rows(text, delimiter)) for delimiter in DELIMITERS}
    score = len if names else partial(header_score, vocabulary=vocabulary)
    delimiter = max(tops, key=lambda key: max(score(c) for c, _ in [([], 0), *tops[key]]))
    header, header_end, has_data_above = list(names), 0, False
    if len(names) == 1:
        delimiter = UNIT_SEPARATOR
    elif tops[delimiter] and not names:
        row, has_data_above = find_header([cells for cells, _ in tops[delimiter]], vocabulary)
        header, header_end = tops[delimiter][row]
        line = next(islice(_lines(text), header_end - 1, None))
        if 0 < line.count(delimiter) == line.count(f"{delimiter} ") and b'"' in text:
            # A quote opens a cell only straight after the delimiter.
            text = re.sub(rb'("[^"]*")|(?<=[%b]) +' % delimiter.encode(), rb"\1", text)
    body = partial(_body, text, delimiter, len(header), header_end)
    return Sheet(name, header, body, delimiter == ";", has_data_above=has_data_above)


def _check_decoding(text: bytes, encoding: str) -> None:
    """Windows-1252 takes nearly any bytes, so two wrong readings are known by what they give."""
    if b"\0" in text[:8]:
        raise BuildError("it is UTF-16 with no byte order mark, or not text. Save it as UTF-8.")
    if encoding == "cp1252" and (garbled := _GARBLED.search(text)):
        line = text.count(b"\n", 0, garbled.start()) + 1
        raise BuildError(f"line {line} is in UTF-8, but others are not. Save it all as UTF-8.")


def _lines(text: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text), encoding="utf-8", errors="ignore", newline="")


def _opening_rows(text: bytes, delimiter: str) -> Iterator[tuple[list[str], int]]:
    """The first rows, with the line on which each ends."""
    lines = _lines(text[: 2 * limits.MAX_LINE_BYTES])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        for cells in islice(reader, HEADER_SEARCH_ROWS):
            yield [cell.strip() for cell in cells], reader.line_num


def _body(text: bytes, delimiter: str, width: int, header_end: int) -> Body:
    start = sum(len(line.encode()) for line in islice(_lines(text), header_end))
    quote = "" if delimiter == UNIT_SEPARATOR else '"'
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip" if len(ragged) <= limits.MAX_RAGGED_LINES else "error"

    def batches() -> Iterator[pa.RecordBatch]:
        columns = [str(position) for position in range(width)]
        try:
            yield from with_empty_batch(
                pyarrow.csv.open_csv(
                    pa.py_buffer(text)[start:] if start < len(text) else io.BytesIO(b"\n"),
                    pyarrow.csv.ReadOptions(
                        column_names=columns, use_threads=False, block_size=BLOCK_BYTES
                    ),
                    pyarrow.csv.ParseOptions(
                        delimiter=delimiter,
                        quote_char=quote or False,
                        newlines_in_values=True,
                        ignore_empty_lines=False,
                        invalid_row_handler=set_aside,
                    ),
                    pyarrow.csv.ConvertOptions(
                        column_types=dict.fromkeys(columns, pa.string()),
                        null_values=[""],
                        strings_can_be_null=True,
                    ),
                )
            )
        except pa.ArrowInvalid:
            limits.check_ragged(len(ragged), header_end + 1 + min(ragged, default=0))
            _record_lines(text, delimiter, header_end)
            raise BuildError(f"a quoted cell is longer than {BLOCK_BYTES >> 20} MB.") from None

    def number(count: int) -> tuple[np.ndarray, dict[int, str]]:
        lines = header_end + 1 + np.arange(count + len(ragged))
        line_count = text.count(b"\n", start) + (not text.endswith(b"\n"))
        if quote and start < len(text) and len(lines) != line_count:
            lines = _record_lines(text, delimiter, header_end)
        faults = {int(lines[row]): _fault(cells, delimiter) for row, cells in ragged.items()}
        return np.delete(lines, list(ragged)), {k: v for k, v in faults.items() if v}

    return Body(batches(), number)


def _record_lines(text: bytes, delimiter: str, header_end: int) -> np.ndarray:
    """The line on which each record starts. Slow and strict, for cells that span lines."""
    reader = csv.reader(islice(_lines(text), header_end, None), delimiter=delimiter, strict=True)
    ends = [0]
    try:
        ends.extend(reader.line_num for _ in reader)
    except csv.Error:
        raise BuildError(
            f"the row that starts on line {header_end + ends[-1] + 1} has a quote that is not "
            'closed. Close it, or write a quote inside a cell as "".'
        ) from None
    return np.array([header_end + 1 + end for end in ends[:-1]])


def _fault(line: str, delimiter: str) -> str | None:
    """Why a line with the wrong number of cells is not a row. None if it is only empty."""
    cells = [cell.strip() for cell in line.strip(f'"{delimiter} ').split(delimiter)]
    if not any(cells):
        return None
    has_numbers = any(re.fullmatch(r"[\d.%]+", cell) for cell in cells[2:])
    is_unbroken = delimiter not in line.rstrip(delimiter).replace(", ", "")
    return NOTE if " " in cells[0] and is_unbroken and not has_numbers else RAGGED
