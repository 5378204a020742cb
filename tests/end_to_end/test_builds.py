"""What `dbt build` and `dbt run` publish, and when they refuse to."""

import json
import shutil
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.builds import build
from support.files import write_files
from support.reference import ROOT, require

HEADER = "provider_id,measure_id,numerator,denominator\n"
GOOD = {"provider_measures.csv": HEADER + "a,SEP_1,1,2\nb,SEP_1,0,0\n", "notes.pdf": "%PDF"}
PLAIN_TYPES = {"VARCHAR", "BIGINT", "INTEGER", "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP"}
COLUMNS = (
    "select {} from duckdb_columns() where database_name = current_database() and not internal"
)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo, by `dbt build`, which also runs every dbt unit test and data test."""
    return build(tmp_path_factory.mktemp("demo") / "new" / "out", command="build")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    return build(folder / "out", write_files(folder / "data", GOOD), publish_patient_level="false")


def test_the_demo_is_marked_everywhere(demo):
    assert demo.rows("select is_demo from builds") == [(True,)]
    assert all(
        comment.startswith("DEMO")
        for (comment,) in demo.rows("select comment from duckdb_tables()")
    )
    for path in (demo.out / "parquet").iterdir():
        assert pq.read_metadata(path).metadata[b"is_demo"] == b"true"
    assert "DEMO DATA" in demo.output


def test_marts_are_flat_described_and_finite(demo):
    columns = demo.rows(COLUMNS.format("table_name, column_name, data_type, comment"))
    assert [column for column in columns if column[2] not in PLAIN_TYPES or not column[3]] == []
    checks = " union all ".join(
        f"select '{table}.{name}' from {table} where not isfinite({name})"
        for table, name, kind, _ in columns
        if kind == "DOUBLE"
    )
    assert demo.rows(checks) == []


def test_a_renamed_copy_opens_in_duckdb_1_1(demo, tmp_path):
    python = ROOT / ".uv/duckdb-1.1/bin/python"
    require(python.exists(), "DuckDB 1.1 is not installed: `make test` installs it")
    copy = shutil.copy(demo.out / "marts.duckdb", tmp_path / "renamed.duckdb")
    script = (
        "import sys, json, duckdb; connection = duckdb.connect(sys.argv[1], read_only=True);"
        "tables = connection.sql('show tables').fetchall();"
        "print(json.dumps({t: len(connection.sql(f'from {t}').fetchall()) for t, in tables}))"
    )
    old = subprocess.run([python, "-c", script, copy], capture_output=True, check=True)
    assert json.loads(old.stdout) == {
        path.stem: pq.read_metadata(path).num_rows for path in (demo.out / "parquet").iterdir()
    }


def test_the_build_says_what_it_read_and_where_results_are(small):
    assert "provider_measures.csv: 2 read = 1 kept + 1 skipped + 0 rejected" in small.output
    assert "1 skipped: zero denominator" in small.output
    assert "Not used: notes.pdf" in small.output
    assert str(small.out / "marts.duckdb") in small.output
    assert small.rows("select is_demo, settings->>'publish_patient_level' from builds") == [
        (False, "false")
    ]


def test_marts_keep_their_types_with_or_without_rows(small, demo):
    names = {path.name for path in (demo.out / "parquet").iterdir()} - {"providers.parquet"}
    for name in names:
        assert types(small, name) == types(demo, name)
    assert types(small, "input_files.parquet")["read_count"] == pa.int64()


def types(built, name):
    return {field.name: field.type for field in pq.read_schema(built.out / "parquet" / name)}


def test_bad_input_stops_the_build_and_leaves_the_last_publication(small, tmp_path):
    out = shutil.copytree(small.out, tmp_path / "out")
    data = write_files(tmp_path / "data", {"provider_measures.csv": HEADER + "a,SEP_1,12,10\n"})
    failed = build(out, data, check=False)
    assert failed.exit_code != 0
    assert "1 of 1 provider_measures rows were rejected" in failed.output
    assert "Traceback" not in failed.output
    assert failed.rows("from builds") == small.rows("from builds")
    rejected = "select _file, _line, _rule from intake.provider_measures"
    assert failed.rows(rejected, work=True) == [
        ("provider_measures.csv", 2, "numerator_over_denominator")
    ]

    partial = build(out, data, "--select", "builds")
    assert "Nothing was published" in partial.output
    assert partial.rows("from builds") == small.rows("from builds")


def test_demo_data_does_not_replace_real_files(small):
    refused = build(small.out, check=False)
    assert refused.exit_code != 0
    assert "demo data would replace the real results" in refused.output
    assert small.rows("select is_demo from builds") == [(False,)]


def test_an_unknown_setting_stops_the_build(tmp_path):
    failed = build(tmp_path / "out", check=False, benchmark_percentile=[90])
    assert failed.exit_code != 0
    assert "Did you mean benchmark_percentiles?" in failed.output
    assert not (failed.out / "marts.duckdb").exists()
