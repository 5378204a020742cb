"""A publication appears whole or not at all, whatever its readers are doing."""

import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from carebench.errors import BuildError
from carebench.publish.marts import Mart, publish

READER = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
if sys.argv[2] == "False":
    connection.execute("insert into builds values ('a note left by a BI tool')")
for _ in sys.stdin:
    print(connection.sql("select build_id from builds").fetchall()[0][0], flush=True)
"""


def publish_build(out, build_id, *, with_patients=False):
    connection = duckdb.connect()
    connection.execute(f"""
        create schema build;
        create table build.run as select '{build_id}' as build_id, false as is_demo;
        create table build.settings as select {with_patients} as publish_patient_level;
        create table builds as select build_id from build.run;
        create table cases as select 'p1' as case_id;
    """)
    marts = [
        Mart("builds", "builds", "The build.", {"build_id": "The build's id."}, False),
        Mart("cases", "cases", "The cases.", {"case_id": "The case's id."}, True),
    ]
    publish(connection, marts, out)


def published_ids(out):
    with duckdb.connect(out / "marts.duckdb") as connection:
        in_database = [build_id for (build_id,) in connection.sql("from builds").fetchall()]
    return in_database + pq.read_table(out / "parquet/builds.parquet")["build_id"].to_pylist()


@pytest.mark.parametrize("is_read_only", [True, False])
def test_an_open_reader_blocks_nothing_and_keeps_its_old_data(tmp_path, is_read_only):
    publish_build(tmp_path, "old")
    command = [sys.executable, "-c", READER, tmp_path / "marts.duckdb", str(is_read_only)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as reader:
        reader.stdin.write("\n")
        assert reader.stdout.readline() == "old\n"
        publish_build(tmp_path, "new")
        reader.stdin.write("\n")
        assert reader.stdout.readline() == "old\n"
        assert published_ids(tmp_path) == ["new", "new"]


def test_a_refused_rename_leaves_the_last_publication(tmp_path, monkeypatch):
    publish_build(tmp_path, "old")
    replace = Path.replace

    def refuse_the_database(source, target):
        if target.name == "marts.duckdb":
            raise PermissionError("in use")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse_the_database)
    with pytest.raises(BuildError, match="in use"):
        publish_build(tmp_path, "new")
    assert published_ids(tmp_path) == ["old", "old"]


def test_patient_level_marts_appear_only_while_asked_for(tmp_path):
    publish_build(tmp_path, "first", with_patients=True)
    assert (tmp_path / "parquet/cases.parquet").exists()
    publish_build(tmp_path, "second")
    assert [path.name for path in (tmp_path / "parquet").iterdir()] == ["builds.parquet"]
    with duckdb.connect(tmp_path / "marts.duckdb") as connection:
        assert connection.sql("show tables").fetchall() == [("builds",)]


def test_a_users_own_file_is_never_deleted(tmp_path):
    publish_build(tmp_path, "old")
    own = tmp_path / "parquet/mine.parquet"
    duckdb.sql("select 1").to_parquet(str(own))
    with pytest.raises(BuildError, match="would delete it"):
        publish_build(tmp_path, "new")
    assert own.exists()
    assert published_ids(tmp_path) == ["old", "old"]


def test_a_path_may_hold_spaces_quotes_and_accents(tmp_path):
    out = tmp_path / 'l\'hôpital [2024] "final"'
    publish_build(out, "new")
    assert published_ids(shutil.copytree(out, tmp_path / "copy")) == ["new", "new"]
