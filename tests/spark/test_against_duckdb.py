"""`carebench spark` on a real local Spark, against a DuckDB build of the same rows."""

import json
from datetime import UTC, datetime

import pandas as pd
import pytest

from carebench.cli import main
from carebench.cli.exits import Exit
from support.builds import build
from support.early_warning import HOUR, Stay, frames
from support.files import write_files
from support.random_stays import OWN_BANDS, START, random_stays
from support.reference import shared

MARTS = ("scores", "cutoffs", "alerts", "budgets", "prevalences", "adjustments")


def run(spark, data, out, *flags, **settings):
    """Make each Parquet file a view, and build from those."""
    words = ["spark", f"--logs={out}", f"--vars={json.dumps(settings)}", *flags]
    spark.sql("create schema if not exists ehr")
    for path in data.glob("*.parquet"):
        spark.sql(f"create or replace view ehr.{path.stem} as select * from parquet.`{path}`")
        words.append(f"--{path.stem.replace('_', '-')}=ehr.{path.stem}")
    return main(words)


def write_tables(folder, tables):
    folder.mkdir(exist_ok=True)
    for name, rows in tables.items():
        pd.DataFrame(rows).to_parquet(folder / f"{name}.parquet", index=False)
    return folder


def assert_same(spark, built, table, columns="*", schema="carebench"):
    """Whole numbers and text must be equal. Sums of floats may differ in their last digits."""
    with built.connect() as connection:
        expected = connection.sql(f"select {columns} from {table}").to_arrow_table()
    actual = spark.sql(f"select {columns} from {schema}.{table}").toArrow()
    assert actual.schema.names == expected.schema.names
    assert actual.schema.types == expected.schema.types
    assert actual.num_rows == expected.num_rows > 0
    order = [(name, "ascending") for name in expected.column_names]
    actual, expected = actual.sort_by(order), expected.sort_by(order)
    for field in expected.schema:
        wanted = expected[field.name].to_pylist()
        if field.type == "double":
            wanted = [None if x is None else pytest.approx(x, rel=1e-10, abs=1e-12) for x in wanted]
        assert actual[field.name].to_pylist() == wanted, (table, field.name)


def test_physionet(spark, tmp_path):
    data = shared("data/physionet-2019-a")
    assert run(spark, data, tmp_path / "spark") == Exit.DONE
    built = build(tmp_path / "duckdb", data)
    for mart in MARTS[:-1]:
        assert_same(spark, built, f"ews_{mart}")
    for mart in ("ews_cutoffs", "ews_alerts"):
        expected = pd.read_csv(shared(f"expected/physionet-2019-a.{mart}.csv"))
        rows = spark.table(f"carebench.{mart}").select(*expected.columns).collect()
        assert set(expected.itertuples(index=False, name=None)) <= set(map(tuple, rows))


def faulty_tables():
    """The random stays, with rows that break each rule of intake."""
    # London's clocks went back at 02:00 that night, so 01:30 came twice.
    night = datetime(2023, 10, 29)
    clocks = [(night + n * HOUR / 2, {"heart_rate": 140}) for n in range(8)]
    pulse = [(START + HOUR, {"heart_rate": 140})]
    stays = [
        *random_stays(),
        Stay("clock", night, night + 5 * HOUR, "b", [(night + 4 * HOUR, "icu")], clocks),
        *[Stay("twice", START, START + 9 * HOUR, "a", [(START + 2 * HOUR, "icu")], pulse)] * 2,
        *[Stay("disputed", START, START + 9 * HOUR, ward, vitals=pulse) for ward in "ab"],
        Stay("backwards", START, START - HOUR, vitals=pulse),
        Stay("placeholder", datetime(1900, 1, 1), START),
        Stay("still_here", START, datetime(9999, 12, 31), " a\u00a0", vitals=pulse),
        Stay("Total", START, START),
        Stay("undated", None, START, events=[(None, "icu")], vitals=[(None, {"spo2": 90})]),
        Stay(" ", START, START, vitals=pulse),
    ]
    odd_signs = [
        {"consciousness": " Responds to VOICE. "},
        {"consciousness": "drowsy", "spo2": 85},
        {"consciousness": "n/a", "gcs": 14.5},
        {"temperature_c": 98.6, "heart_rate": float("inf")},
    ]
    odd_scores = [(0, 1), (0, 2), (1, float("nan")), (2, float("inf")), (3, 4), (3, 4)]
    stays.append(
        Stay(
            "odd",
            START,
            START + 9 * HOUR,
            "${it's} \\ 100%",
            vitals=[(START + n * HOUR, row) for n, row in enumerate(odd_signs)],
            external=[(START + n * HOUR, "whole", value) for n, value in odd_scores],
        )
    )
    tables = frames(stays)
    tables["encounters"] = tables["encounters"].rename(columns={"admitted_at": "Admitted At"})
    tables["vitals"] = tables["vitals"].astype({"temperature_c": "float32"})
    scores = tables["external_scores"]
    scores["observed_at"] = scores["observed_at"].dt.tz_localize(UTC)
    return tables


def test_untidy_stays_and_faulty_rows(spark, tmp_path):
    data = write_files(
        write_tables(tmp_path / "data", faulty_tables()), {"score_bands.csv": OWN_BANDS}
    )
    settings = {
        "max_rejected_rate": 0.1,
        "time_zone": "Europe/London",
        "ews_horizon_hours": [4.5, 24],
        "ews_snooze_hours": [0, 2.5, 8],
        "ews_event_types": ["arrest", "ICU"],
        "ews_cohorts": ["Ward"],
        "publish_patient_level": True,
    }
    assert run(spark, data, tmp_path / "spark", f"--config={data}", **settings) == Exit.DONE
    built = build(tmp_path / "duckdb", data, **settings)
    assert_same(spark, built, "data_issues", "feed, column_name, rule, action, row_count")
    assert {rule for (rule,) in built.rows("select rule from data_issues")} == {
        *("conflicting_duplicate", "exact_duplicate", "discharged_before_admitted", "total_row"),
        *("placeholder_date", "missing_value", "not_available", "unknown_encounter"),
        *("outside_the_stay", "unreadable", "out_of_range", "not_a_whole_number"),
    }
    for mart in MARTS:
        assert_same(spark, built, f"ews_{mart}")
    columns = "encounter_id, score_id, hours_to_event, score, is_complete, temperature_c_points"
    assert_same(spark, built, "observation_scores", columns, "carebench_work")
    shared_tables = {row.tableName for row in spark.sql("show tables in carebench").collect()}
    assert shared_tables == {"data_issues", *(f"ews_{mart}" for mart in MARTS)}


def test_the_gate_names_every_problem_and_runs_no_model(spark, tmp_path, capsys):
    # Midnight in Tokyo, which the session's and the stored times are not in.
    days = [START + 24 * n * HOUR for n in range(1, 6)]
    tables = {
        "encounters": [{"encounter_id": 12345678.0, "admitted_at": START}],
        "deterioration_events": {"encounter_id": "12345678", "event_at": days},
        "vitals": {
            "encounter_id": [*[12345678] * 4, 2],
            "observed_at": days,
            "temperature_c": 98.6,
            "on_oxygen": [1, 2, 1, 2, 1],
        },
    }
    data = write_tables(tmp_path / "data", tables)
    settings = {"ews_cohorts": "ward", "ews_event_types": "arrest", "time_zone": "Asia/Tokyo"}
    assert run(spark, data, tmp_path / "out", **settings) == Exit.BAD_INPUT
    printed = capsys.readouterr()
    assert "1 of 5 vitals rows were rejected" in printed.err
    assert "4 of 4 values in temperature_c are unreadable or out of range" in printed.err
    assert "ews_cohorts names ward, but no encounter has a value for it" in printed.err
    assert "2 values in on_oxygen are neither yes nor no" in printed.err
    assert "Every event_at is at midnight" in printed.err
    assert "no deterioration event has that type" in printed.out
    assert not (tmp_path / "out/target/run_results.json").exists()


def test_a_table_that_is_not_there(spark, tmp_path, capsys):
    words = ["spark", "--encounters=default.stays", "--vitals=default.obs", f"--logs={tmp_path}"]
    assert main(words) == Exit.BAD_INPUT
    assert "`default`.`stays` cannot be found" in capsys.readouterr().err
