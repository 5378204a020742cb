"""Turns a file's bytes into sheets, by its extension."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from pathlib import PurePosixPath

import fastexcel
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

from carebench.errors import BuildError
from carebench.intake.delimited import read_delimited
from carebench.intake.sheets import HEADER_SEARCH_ROWS, Sheet, header_score, table_sheet

TEXT = {".csv", ".tsv", ".txt", ".tab", ".psv", ".dat"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SAS = {".sas7bdat": pyreadstat.read_sas7bdat, ".xpt": pyreadstat.read_xport}
DAMAGE = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    zipfile.BadZipFile,
    pa.ArrowException,
    fastexcel.FastExcelError,
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
)


def is_clutter(name: str) -> bool:
    """Hidden files, Office lock files and the like, which nobody means as data."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX", "Thumbs.db")) for part in parts)


def is_readable(name: str) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix in {*TEXT, *WORKBOOKS, *SAS, ".parquet", ".gz", ".zip"}


def read_sheets(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str] = ()
) -> Iterator[Sheet]:
    """The file's sheets. Where it has several, each is called `<file>/<member or sheet>`."""
    path = PurePosixPath(name)
    suffix = path.suffix.lower()
    try:
        if suffix == ".gz":
            for sheet in read_sheets(name[:-3], gzip.decompress(data), vocabulary, names):
                yield replace(sheet, name=name + sheet.name.removeprefix(name[:-3]))
        elif suffix == ".zip":
            yield from _zip_members(name, data, vocabulary, names)
        elif suffix in WORKBOOKS:
            yield from _worksheets(name, data, vocabulary, names)
        elif suffix == ".parquet":
            yield table_sheet(name, pq.ParquetFile(pa.BufferReader(data)).read())
        elif suffix in SAS:
            frame, _ = SAS[suffix](io.BytesIO(data))
            yield table_sheet(name, pa.Table.from_pandas(frame, preserve_index=False))
        else:
            yield read_delimited(name, data, vocabulary, names)
    except DAMAGE:
        raise BuildError(
            f"it cannot be read as a {suffix} file: it is damaged, locked by a password or of "
            "another kind. Download or export it again."
        ) from None


def _zip_members(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str]
) -> Iterator[Sheet]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = sorted(
        (m for m in archive.infolist() if is_readable(m.filename) and not is_clutter(m.filename)),
        key=lambda member: member.filename,
    )
    for member in members:
        inner = f"{name}/{member.filename}"
        for sheet in read_sheets(inner, archive.read(member), vocabulary, names):
            is_alone = len(members) == 1
            yield replace(sheet, name=name + sheet.name.removeprefix(inner)) if is_alone else sheet


def _worksheets(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str]
) -> Iterator[Sheet]:
    book = fastexcel.read_excel(data)
    grids = {
        title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string").to_arrow()
        for title in book.sheet_names
    }
    grids = {title: pa.table(grid) for title, grid in grids.items() if grid.num_rows}
    for title, grid in grids.items():
        sheet_name = name if len(grids) == 1 else f"{name}/{title}"
        if names:
            yield table_sheet(sheet_name, grid, names[: grid.num_columns])
            continue
        top = [list(row.values()) for row in grid.slice(0, HEADER_SEARCH_ROWS).to_pylist()]
        row = max(range(len(top)), key=lambda row: header_score(top[row], vocabulary))
        header = [(cell or "").strip() for cell in top[row]]
        yield table_sheet(sheet_name, grid.slice(row + 1), header, first_line=row + 2)
