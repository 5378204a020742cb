"""Times the early warning models: `python perf/early_warning.py peer|cutoffs|builds [sizes]`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.special import ndtr

from carebench.demo.early_warning import simulate
from carebench.folders import PROJECT
from early_warning_pandas import confusion_counts
from timing import print_table, timed

OBSERVATIONS_PER_STAY = 28.35
SHARD_STAYS = 50_000
FEEDS = ("encounters", "deterioration_events", "vitals")
SCORING_AND_COUNTING = ("--select", "+ews_cutoffs", "--threads", "1")


def write_stays(folder: Path, observation_count: int, cutoff_count: int | None = None) -> None:
    """One Parquet file a feed. With `cutoff_count`, a whole-number score replaces the vitals."""
    (folder / "data").mkdir()
    stay_count = round(observation_count / OBSERVATIONS_PER_STAY)
    writers: dict[str, pq.ParquetWriter] = {}
    for first in range(0, stay_count, SHARD_STAYS):
        feeds = simulate(min(SHARD_STAYS, stay_count - first), seed=first + 1)
        if cutoff_count:
            scores = feeds["external_scores"].query("score_id == 'demo_broad'")
            values = np.floor(0.999999 * cutoff_count * ndtr(scores["score"]))
            feeds["external_scores"] = scores.assign(score=values)
        for name in (*FEEDS[:2], "external_scores" if cutoff_count else "vitals"):
            rows = feeds[name].assign(encounter_id=f"{first}-" + feeds[name]["encounter_id"])
            table = pa.Table.from_pandas(rows, preserve_index=False)
            if name not in writers:
                writers[name] = pq.ParquetWriter(folder / f"data/{name}.parquet", table.schema)
            writers[name].write_table(table)
    for writer in writers.values():
        writer.close()


def run_dbt(folder: Path, *flags: str) -> dict[str, float]:
    start = time.perf_counter()
    process = subprocess.Popen(
        [Path(sys.executable).with_name("dbt"), "run", "--quiet", *flags],
        cwd=PROJECT,
        env=os.environ
        | {"CAREBENCH_DATA": str(folder / "data"), "CAREBENCH_OUT": str(folder / "out")}
        | {"DBT_TARGET_PATH": str(folder / "target")},
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The build failed.")
    return {"build, s": time.perf_counter() - start, "peak memory, GB": usage.ru_maxrss * 1024e-9}


def results(folder: Path) -> list[dict]:
    return json.loads((folder / "target/run_results.json").read_bytes())["results"]


def replay(folder: Path, connection: duckdb.DuckDBPyConnection, snooze: int) -> None:
    """Run the early warning tables' SQL again, as dbt compiled it."""
    connection.execute(f"update build.settings set ews_snooze_hours = [{snooze}]")
    tables = {name for (name,) in connection.sql("select table_name from duckdb_tables").fetchall()}
    for result in results(folder):
        name = result["unique_id"].rpartition(".")[2]
        if name in tables and name.startswith(("int_early_warning", "ews_")):
            connection.execute(f"create or replace table {name} as {result['compiled_code']}")


def peer(folder: Path, size: int) -> dict[str, object]:
    write_stays(folder, size)
    run_dbt(folder, *SCORING_AND_COUNTING, "--vars", "{ews_snooze_hours: 0, min_cell_size: 0}")
    with duckdb.connect(folder / "out.work/work.duckdb") as connection:
        frames = [connection.sql(f"from feeds.{feed}").to_arrow_table() for feed in FEEDS]
        frames[0] = frames[0].drop(["attributes"])
        sql_seconds, _ = timed(partial(replay, folder, connection, 0))
        ours = connection.sql("from ews_cutoffs").df()
    pandas_seconds, theirs = timed(partial(confusion_counts, *(f.to_pandas() for f in frames)))
    if len(pd.merge(ours, theirs)) != len(ours):
        raise SystemExit("The counts differ.")
    return {
        "observations": f"{len(frames[2]):,}",
        "SQL, s": sql_seconds,
        "pandas, s": pandas_seconds,
        "pandas / SQL": pandas_seconds / sql_seconds,
    }


def cutoffs(folder: Path, size: int) -> dict[str, object]:
    write_stays(folder, 1_000_000, cutoff_count=size)
    run_dbt(folder, *SCORING_AND_COUNTING)
    with duckdb.connect(folder / "out.work/work.duckdb") as connection:
        return {"cutoffs": size} | {
            f"snooze {hours} h, s": timed(partial(replay, folder, connection, hours), 2)[0]
            for hours in (0, 8)
        }


def builds(folder: Path, size: int) -> dict[str, object]:
    write_stays(folder, size)
    figures = run_dbt(folder)
    seconds = {r["unique_id"].rpartition(".")[2]: r["execution_time"] for r in results(folder)}
    return (
        {"observations": f"{size:,}"}
        | figures
        | {
            "intake, s": seconds["intake_notices"],
            "scoring, s": seconds["int_early_warning__observations"],
            "counts and alerts, s": seconds["int_early_warning__totals"],
        }
    )


if __name__ == "__main__":
    measure, sizes = {
        "peer": (peer, [50_000, 5_000_000]),
        "cutoffs": (cutoffs, [10, 100, 1000]),
        "builds": (builds, [50_000, 5_000_000, 50_000_000]),
    }[sys.argv[1]]
    table = []
    for size in map(int, sys.argv[2:] or sizes):
        with tempfile.TemporaryDirectory() as scratch:
            table.append(measure(Path(scratch), size))
    print_table(table)
