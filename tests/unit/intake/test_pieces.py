"""A large Parquet file is read a piece at a time, with the same result as if read whole."""

import pandas as pd
import pytest

from carebench.intake import readers
from support.intake import read_files


@pytest.fixture(autouse=True)
def two_rows_a_piece(monkeypatch):
    monkeypatch.setattr(readers, "PIECE_CELLS", 4)


def read(tmp_path, times):
    frame = pd.DataFrame({"encounter_id": list("abcda"), "admitted_at": times})
    return read_files(tmp_path, {"encounters.parquet": frame.to_parquet()})


def test_lines_and_duplicates_run_across_pieces(tmp_path):
    intake = read(tmp_path, pd.to_datetime(["2024-01-01"] * 3 + [None, "2024-01-01"]))
    assert intake.rows("select _line, _rule from intake.encounters order by all") == [
        *((line, None) for line in (1, 2, 3)),
        (4, "missing_value"),
        (5, "exact_duplicate"),
    ]
    assert intake.rows("select read_count from intake.file_counts") == [(5,)]


def test_the_whole_file_still_decides_the_order_of_dates_in_text(tmp_path):
    intake = read(tmp_path, ["1/2/2024", "1/2/2024", "1/2/2024", "13/2/2024", "1/2/2024"])
    assert intake.kept("encounters", "month(admitted_at)") == [(2,)] * 4
