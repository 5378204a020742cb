"""Turns a file's bytes into sheets, by its extension."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from pathlib import PurePosixPath

import fastexcel
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat

from carebench.errors import BuildError
from carebench.intake import limits
from carebench.intake.delimited import read_delimited
from carebench.intake.sheets import Body, Sheet, table_sheet
from carebench.intake.workbooks import read_workbook

TEXT = {".csv", ".tsv", ".txt", ".tab", ".psv", ".dat"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
SAS = {".sas7bdat": pyreadstat.read_sas7bdat, ".xpt": pyreadstat.read_xport}
PIECE_CELLS = 20_000_000
DAMAGE = (
    OSError,
    EOFError,
    UnicodeDecodeError,
    RuntimeError,
    zlib.error,
    zipfile.BadZipFile,
    pa.ArrowException,
    fastexcel.FastExcelError,
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
)

type Member = tuple[str, bytes, str]
"""A packed file's name, its content, and the name by which users know it."""


def is_clutter(name: str) -> bool:
    """Hidden files, Office lock files and the like, which nobody means as data."""
    parts = PurePosixPath(name).parts
    return any(part.startswith((".", "~$", "__MACOSX", "Thumbs.db")) for part in parts)


def is_readable(name: str) -> bool:
    suffix = PurePosixPath(name).suffix.lower()
    return suffix in {*TEXT, *WORKBOOKS, *SAS, *ARCHIVES, ".parquet"}


def read_sheets(
    name: str, data: bytes, vocabulary: Set[str], names: Sequence[str] = (), depth: int = 0
) -> Iterator[Sheet]:
    """The file's sheets. Where it has several, each is called `<file>/<member or sheet>`."""
    suffix = PurePosixPath(name).suffix.lower()
    with _reporting_damage(suffix):
        if suffix in ARCHIVES:
            limits.check_depth(depth)
            for inner, content, shown in ARCHIVES[suffix](name, data):
                for sheet in read_sheets(inner, content, vocabulary, names, depth + 1):
                    yield replace(sheet, name=shown + sheet.name.removeprefix(inner))
        elif suffix in WORKBOOKS:
            yield from read_workbook(name, data, vocabulary, names)
        elif suffix == ".parquet":
            yield _parquet_sheet(name, data)
        elif suffix == ".tar":
            raise BuildError("it is a tar archive. Unpack it, or pack it as a zip file.")
        elif suffix == ".xpt" and len(data) % 80:
            raise EOFError  # A transport file has no row count, but is made of 80-byte records.
        elif suffix in SAS:
            frame, _ = SAS[suffix](io.BytesIO(data))
            yield table_sheet(name, pa.Table.from_pandas(frame, preserve_index=False))
        else:
            yield read_delimited(name, data, vocabulary, names)


@contextmanager
def _reporting_damage(suffix: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE:
        raise BuildError(
            f"it cannot be read as a {suffix} file: it is damaged, locked by a password or of "
            "another kind. Download or export it again."
        ) from None


def _parquet_sheet(name: str, data: bytes) -> Sheet:
    file = pq.ParquetFile(pa.BufferReader(data))
    row_count, column_count = file.metadata.num_rows, file.metadata.num_columns
    limits.check_cells(row_count, column_count, limits.MAX_PARQUET_CELLS)
    if row_count * column_count <= PIECE_CELLS:
        return table_sheet(name, file.read())

    def whole() -> Body:
        with _reporting_damage(".parquet"):
            return table_sheet(name, file.read()).body()

    def pieces() -> Iterator[Sheet]:
        line = 1
        with _reporting_damage(".parquet"):
            for batch in file.iter_batches(PIECE_CELLS // column_count):
                yield table_sheet(name, pa.table(batch), first_line=line)
                line += batch.num_rows

    return Sheet(name, file.schema_arrow.names, whole, pieces=pieces)


def _gzip_member(name: str, data: bytes) -> Iterator[Member]:
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    with gzip.open(packed) as file:
        while unpacked.write(file.read(1 << 22)):
            limits.check_unpacked(unpacked.tell(), packed.tell())
    yield name[: -len(".gz")], unpacked.getvalue(), name


def _zip_members(name: str, data: bytes) -> Iterator[Member]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = [
        m for m in archive.infolist() if is_readable(m.filename) and not is_clutter(m.filename)
    ]
    limits.check_unpacked(sum(member.file_size for member in members), len(data))
    for member in sorted(members, key=lambda member: member.filename):
        inner = f"{name}/{member.filename}"
        yield inner, archive.read(member), name if len(members) == 1 else inner


ARCHIVES = {".gz": _gzip_member, ".zip": _zip_members}
