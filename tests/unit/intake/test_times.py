"""Timestamps become UTC, however they are written."""

from datetime import UTC, datetime

import pandas as pd
import pytest

from carebench.errors import BuildError
from carebench.settings import Settings
from support.intake import read_files

ZONE = "America/New_York"


def admissions(tmp_path, name, content, **settings):
    intake = read_files(tmp_path, {f"encounters.{name}": content}, **settings)
    return [time for _, time in intake.kept("encounters", "encounter_id, admitted_at")]


def test_an_offset_wins_over_the_time_zone(tmp_path):
    spellings = [
        "2024-07-01 08:30",
        "2024-07-01T08:30:00.000",
        "2024-07-01T12:30:00Z",
        "2024-07-01 18:00:00+05:30",
        "2024-07-01 07:30:00-05",
        "2024-07-01 07:30 -0500",
        "2024-07-01 12:30:00 UTC",
        "1 Jul 2024 8:30 AM",
        "01JUL2024:08:30:00",
        "2024/07/01 1:30 pm +01:00",
    ]
    rows = "encounter_id,admitted_at\n" + "".join(f"{n},{s}\n" for n, s in enumerate(spellings))
    expected = [datetime(2024, 7, 1, 12, 30)] * len(spellings)
    assert admissions(tmp_path, "csv", rows, time_zone=ZONE) == expected


def test_local_times_follow_the_clock_change(tmp_path):
    rows = "encounter_id,admitted_at\na,2024-11-03 00:30\nb,2024-11-03 01:30\nc,2024-11-03 02:30\n"
    assert [t.hour for t in admissions(tmp_path, "csv", rows, time_zone=ZONE)] == [4, 6, 7]
    assert [t.hour for t in admissions(tmp_path, "csv", rows)] == [0, 1, 2]


@pytest.mark.parametrize(("zone", "hour"), [(None, 12), ("Europe/Paris", 6)])
def test_parquet_timestamps(tmp_path, zone, hour):
    times = pd.to_datetime(["2024-07-01 08:30"]).as_unit("ns").tz_localize(zone)
    content = pd.DataFrame({"encounter_id": "a", "admitted_at": times}).to_parquet()
    expected = [datetime(2024, 7, 1, hour, 30)]
    assert admissions(tmp_path, "parquet", content, time_zone=ZONE) == expected


def test_the_data_end_is_local_too():
    settings = Settings.from_vars({"time_zone": ZONE, "ews_data_end": "2024-07-01"})
    assert settings.ews_data_end == datetime(2024, 7, 1, 4, tzinfo=UTC)


def test_an_unknown_time_zone_is_refused():
    with pytest.raises(BuildError, match="time_zone"):
        Settings.from_vars({"time_zone": "Eastern"})
