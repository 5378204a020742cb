"""Past a limit, a file is refused with the cause, under a cap on memory and processor time."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from carebench.intake import limits
from support.files import write_files, zipped
from support.intake import read_files

HEADER = b"provider_id,measure_id,numerator,denominator\n"
CAPPED = """
import resource, sys
from pathlib import Path
from support.intake import read_folder

read_folder(None, Path(sys.argv[2]))
# Threads' stacks and allocators' reserves grow with the machine, so the cap is on what is added.
held = int(Path("/proc/self/status").read_text().split("VmData:")[1].split()[0]) << 10
resource.setrlimit(resource.RLIMIT_DATA, (held + (2 << 30),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
print(read_folder(Path(sys.argv[1]), Path(sys.argv[2])).problems)
"""


def stray_cell(*, states_extent):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "provider_id")
        sheet.write("XFD1048576", "x")
    archive = zipfile.ZipFile(buffer)
    extent = b"" if states_extent else b'<dimension ref="A1:XFD1048576"/>'
    return zipped({name: archive.read(name).replace(extent, b"") for name in archive.namelist()})


def blank_parquet():
    rows = pa.table({f"c{n}": pa.nulls(1_000_001) for n in range(2000)})
    pq.write_table(rows, buffer := io.BytesIO())
    return buffer.getvalue()


TOO_LARGE = {
    "long line.csv": (lambda: HEADER + b"x" * 3_000_000, "longer than 1 MB"),
    "long header.csv": (lambda: HEADER.strip() + b"x" * 3_000_000, "longer than 1 MB"),
    "many columns.csv": (lambda: b"x," * 6000 + HEADER, "over 5,000 columns"),
    "ragged.csv": (lambda: HEADER + b"a;b\n" * 10_000_000, "from line 2, have more or fewer"),
    "20 GB.csv.gz": (lambda: gzip.compress(b"0" * 10**7) * 2000, "250 times its size"),
    "large.zip": (lambda: zipped({"a.csv": b"0" * (101 << 20)}), "250 times its size"),
    "nested.csv.gz.gz.gz.gz": (
        lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(HEADER)))),
        "over 3 deep",
    ),
    "stray cell.xlsx": (lambda: stray_cell(states_extent=True), "stray cells"),
    "stray cell, unstated.xlsx": (lambda: stray_cell(states_extent=False), "stray cells"),
    "cells.parquet": (blank_parquet, "1,000,001 rows by 2,000 columns"),
}


@pytest.fixture(scope="module")
def problems(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("The cap on memory is Linux's.")
    work = tmp_path_factory.mktemp("limits")
    files = {f"provider_measures/{name}": make() for name, (make, _) in TOO_LARGE.items()}
    command = [sys.executable, "-c", CAPPED, write_files(work / "data", files), work]
    return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_file_past_a_limit_is_refused_within_2_gb_and_a_minute(problems, name):
    [problem] = [line for line in problems if line.startswith(f"provider_measures/{name}: ")]
    assert TOO_LARGE[name][1] in problem


def test_a_line_at_the_limit_is_read(tmp_path):
    name = "n" * (limits.MAX_LINE_BYTES - 2)
    text = f'provider_id,provider_name\na,{name}\nb,"two\nlines"\n'
    assert read_files(tmp_path, {"providers.csv": text}).kept("providers")[0][1] == name
