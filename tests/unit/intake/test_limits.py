"""Past a limit, a file is refused with the cause, and before it is unpacked into memory."""

import gzip
import io
import tracemalloc
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from carebench.intake import limits
from support.intake import read_files

HEADER = b"provider_id,measure_id,numerator,denominator\n"


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def stray_cell():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "provider_id")
        sheet.write("XFD1048576", "x")
    return buffer.getvalue()


TOO_LARGE = {
    "long line": (".csv", lambda: HEADER + b"x" * 3_000_000, "longer than 1 MB"),
    "many columns": (".csv", lambda: b"x," * 6000 + HEADER, "over 5,000 columns"),
    "20 GB of gzip": (".csv.gz", lambda: gzip.compress(b"0" * 10**7) * 2000, "250 times its size"),
    "zip": (".zip", lambda: zipped("a.csv", b"0" * (101 << 20)), "250 times its size"),
    "nesting": (
        ".csv.gz.gz.gz.gz",
        lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(HEADER)))),
        "over 3 deep",
    ),
    "stray cell": (".xlsx", stray_cell, "stray cells"),
}


@pytest.mark.parametrize(("suffix", "make", "cause"), TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_file_past_a_limit_is_refused_in_little_memory(tmp_path, suffix, make, cause):
    files = {f"provider_measures{suffix}": make()}
    tracemalloc.start()
    problems = read_files(tmp_path, files).problems
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert cause in problems
    assert peak < 2 * limits.FREELY_UNPACKED_BYTES


def test_a_parquet_file_is_measured_before_it_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARQUET_CELLS", 10)
    pq.write_table(pa.table({"provider_id": list("abcdefghijk")}), buffer := io.BytesIO())
    assert "11 rows by 1" in read_files(tmp_path, {"providers.parquet": buffer.getvalue()}).problems


def test_a_line_at_the_limit_is_read(tmp_path):
    name = "n" * (limits.MAX_LINE_BYTES - 2)
    text = f'provider_id,provider_name\na,{name}\nb,"two\nlines"\n'
    assert read_files(tmp_path, {"providers.csv": text}).kept("providers")[0][1] == name
