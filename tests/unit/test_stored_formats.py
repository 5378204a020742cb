"""Output folders that earlier releases wrote. A fixture is never changed or removed."""

import shutil

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

import carebench
from carebench.work import FORMAT_VERSION
from support.publishing import publish_build
from support.reference import ROOT


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def stored(request, tmp_path):
    shutil.unpack_archive(ROOT / f"tests/fixtures/format-{request.param}.tar.xz", tmp_path)
    return tmp_path


def test_a_stored_publication_opens_whole(stored):
    marts = carebench.read_marts(stored / "out")
    files = (stored / "out/parquet").iterdir()
    sizes = {path.stem: pq.read_metadata(path).num_rows for path in files}
    assert {name: len(rows) for name, rows in marts.items()} == sizes
    assert all(sizes[name] for name in ("provider_benchmarks", "risk_coefficients", "ews_alerts"))


def test_a_stored_model_gives_the_risks_that_it_gave_then(stored):
    patients, then = (pd.read_parquet(stored / f"{name}.parquet") for name in ("patients", "risks"))
    now = carebench.predict_risk(stored / "out", patients)
    pd.testing.assert_frame_equal(now[then.columns], then, rtol=1e-9)


def test_a_new_build_keeps_the_stored_history(stored):
    history = f"from read_parquet('{stored}/out/history/*/provider_benchmarks.parquet')"
    before = duckdb.sql(history).fetchall()
    publish_build(stored / "out", "new")
    assert duckdb.sql(history).fetchall() == before != []


@pytest.mark.parametrize("stored", [FORMAT_VERSION], indirect=True)
def test_no_column_goes_or_changes_type_without_a_new_format(stored):
    declared = {
        (model["name"], column["name"], column["data_type"].upper())
        for path in (ROOT / "models/marts").rglob("*.yml")
        for model in yaml.safe_load(path.read_bytes()).get("models", [])
        for column in model.get("columns", [])
        if "data_type" in column
    }
    with duckdb.connect(stored / "out/marts.duckdb", read_only=True) as connection:
        columns = connection.sql(
            "select table_name, column_name, data_type from information_schema.columns"
        ).fetchall()
    assert {*columns} - declared == set()
