"""Sizes far above real use. Past one, a file is refused before it can exhaust the machine."""

from carebench.errors import BuildError

MAX_LINE_BYTES = 1 << 20
MAX_COLUMNS = 5_000
MAX_RAGGED_LINES = 100_000
MAX_UNPACKED_BYTES = 16 << 30
MAX_EXPANSION = 250
FREELY_UNPACKED_BYTES = 100 << 20
MAX_ARCHIVE_DEPTH = 3
MAX_WORKSHEET_CELLS = 100_000_000
MAX_PARQUET_CELLS = 2_000_000_000


def check_lines(text: bytes) -> None:
    start = 0
    while len(text) - start > MAX_LINE_BYTES:
        stop = start + MAX_LINE_BYTES + 1
        end = max(text.rfind(b"\n", start, stop), text.rfind(b"\r", start, stop))
        if end < 0:
            raise BuildError(
                f"a line is longer than {MAX_LINE_BYTES >> 20} MB. Save it with one row a line."
            )
        start = end + 1


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise BuildError(f"it has over {MAX_COLUMNS:,} columns. Export only those that are needed.")


def check_ragged(count: int, first_line: int) -> None:
    if count > MAX_RAGGED_LINES:
        raise BuildError(
            f"over {MAX_RAGGED_LINES:,} lines, from line {first_line}, have more or fewer cells "
            "than the header. Give every line the header's delimiter and number of cells."
        )


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise BuildError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB. Split it.")
    if unpacked > max(FREELY_UNPACKED_BYTES, MAX_EXPANSION * packed):
        raise BuildError(
            f"it unpacks to over {MAX_EXPANSION} times its size. If you trust it, unpack it first."
        )


def check_depth(depth: int) -> None:
    if depth >= MAX_ARCHIVE_DEPTH:
        raise BuildError(f"it nests archives over {MAX_ARCHIVE_DEPTH} deep. Unpack it first.")


def check_cells(rows: int, columns: int, limit: int) -> None:
    if rows * columns > limit:
        raise BuildError(
            f"it spans {rows:,} rows by {columns:,} columns, over the limit of {limit:,} cells. "
            "Split it, or delete stray cells far from the table."
        )
