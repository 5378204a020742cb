"""Times the early warning models: `python perf/early_warning.py peer|cutoffs|builds [sizes]`."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from carebench.demo.early_warning import simulate
from carebench.memory.warehouse import Warehouse, open_warehouse
from carebench.settings import Settings
from early_warning_pandas import confusion_counts
from processes import apart, run_dbt
from timing import print_table, timed

OBSERVATIONS_PER_STAY = 28.35
SHARD_STAYS = 50_000
FEEDS = ("encounters", "deterioration_events", "vitals")
NOISE_COUNT = 500_000
MODELS = """
    select table_name, if(table_type = 'VIEW', 'view', 'table')
    from information_schema.tables where table_schema = 'main'
"""


def write_stays(data: Path, observation_count: int) -> None:
    """The demo's ward stays, as one Parquet file a feed."""
    stay_count = round(observation_count / OBSERVATIONS_PER_STAY)
    writers: dict[str, pq.ParquetWriter] = {}
    for first in range(0, stay_count, SHARD_STAYS):
        feeds = simulate(min(SHARD_STAYS, stay_count - first), seed=first + 1)
        for name in FEEDS:
            rows = feeds[name].assign(encounter_id=f"{first}-" + feeds[name]["encounter_id"])
            table = pa.Table.from_pandas(rows, preserve_index=False)
            if name not in writers:
                writers[name] = pq.ParquetWriter(data / f"{name}.parquet", table.schema)
            writers[name].write_table(table)
    for writer in writers.values():
        writer.close()


def write_noise(data: Path, stay_hours: int, cutoff_count: int) -> None:
    """An hourly score that is pure noise, so each stay reaches as many cutoffs as it can."""
    stay, hour = np.divmod(np.arange(NOISE_COUNT), stay_hours)
    start, one_hour = np.datetime64("2025-01-01", "ms"), np.timedelta64(1, "h")
    stays = pd.DataFrame({"encounter_id": np.unique(stay), "admitted_at": start})
    end = start + stay_hours * one_hour
    stays.assign(discharged_at=end).to_parquet(data / "encounters.parquet")
    stays[["encounter_id"]][::10].assign(event_at=end).to_parquet(
        data / "deterioration_events.parquet"
    )
    values = np.random.default_rng(0).integers(cutoff_count, size=NOISE_COUNT)
    scores = {"encounter_id": stay, "observed_at": start + hour * one_hour, "score": values}
    pd.DataFrame(scores).assign(score_id="noise").to_parquet(data / "external_scores.parquet")


def compute(loaded: Warehouse, snooze_hours: int) -> pd.DataFrame:
    """Build `ews_cutoffs` and every model before it afresh, from the rows that intake kept."""
    connection = loaded.connection
    settings = Settings(ews_snooze_hours=[snooze_hours], min_cell_size=0)
    settings.store(connection, "build.settings")
    for name, kind in connection.sql(MODELS).fetchall():
        connection.execute(f"drop {kind} {name}")
    return Warehouse(connection, settings, loaded.scratch).relation("ews_cutoffs").df()


def peer(folder: Path, size: int) -> dict[str, object]:
    write_stays(folder / "data", size)
    with open_warehouse(Settings()) as warehouse:
        warehouse.read(folder / "data")
        tables = [warehouse.connection.sql(f"from feeds.{f}").to_arrow_table() for f in FEEDS]
        sql_seconds, ours = timed(partial(compute, warehouse, 0))
    frames = [table.to_pandas() for table in (tables[0].drop(["attributes"]), *tables[1:])]
    pandas_seconds, theirs = timed(partial(confusion_counts, *frames))
    if len(pd.merge(ours, theirs)) != len(ours):
        raise SystemExit("The counts differ.")
    return {
        "Observations": f"{len(frames[2]):,}",
        "SQL (s)": sql_seconds,
        "pandas (s)": pandas_seconds,
        "Times faster": pandas_seconds / sql_seconds,
    }


def cutoffs(folder: Path, size: int) -> dict[str, object]:
    row: dict[str, object] = {"Cutoffs": size}
    for stay_hours in (25, 500):
        write_noise(folder / "data", stay_hours, size)
        with open_warehouse(Settings()) as warehouse:
            warehouse.read(folder / "data")
            for hours, label in ((0, "no snooze"), (8, "snooze")):
                seconds, _ = timed(partial(compute, warehouse, hours), 1)
                row[f"{stay_hours} a stay, {label} (s)"] = seconds
    return row


def builds(folder: Path, size: int) -> dict[str, object]:
    apart(write_stays, folder / "data", size)
    cost = run_dbt(folder, "--target-path", str(folder / "target"))
    results = json.loads((folder / "target/run_results.json").read_bytes())["results"]
    seconds = {r["unique_id"].rpartition(".")[2]: r["execution_time"] for r in results}
    return {
        "Observations": f"{size:,}",
        "Build (s)": cost.seconds,
        "Peak memory (GB)": cost.peak_gb,
        "Intake (s)": seconds["intake_notices"],
        "Scoring (s)": seconds["int_early_warning__observations"],
        "Counts and alerts (s)": seconds["int_early_warning__totals"],
    }


if __name__ == "__main__":
    measure, sizes = {
        "peer": (peer, [50_000, 5_000_000]),
        "cutoffs": (cutoffs, [10, 100, 1000]),
        "builds": (builds, [5_000_000, 50_000_000]),
    }[sys.argv[1]]
    table = []
    for size in map(int, sys.argv[2:] or sizes):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "data").mkdir()
            table.append(measure(Path(scratch), size))
    print_table(table)
