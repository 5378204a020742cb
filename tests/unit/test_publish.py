"""A publication appears whole or not at all, whatever its readers are doing."""

import itertools
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

from carebench.errors import BuildError
from carebench.publish import destination
from carebench.work import check_work_database
from support.publishing import database_build, parquet_builds, publish_build, published_builds
from support.reference import ROOT

READER = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
if sys.argv[2] == "False":
    connection.execute("insert into builds (build_id) values ('a note left by a BI tool')")
for _ in sys.stdin:
    print(connection.sql("select build_id from builds").fetchall()[0][0], flush=True)
"""


@contextmanager
def holding_open(path, *, is_read_only):
    """Another process with the file open. Yields a function that asks it which build it sees."""
    command = [sys.executable, "-c", READER, path, str(is_read_only)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1) as reader:

        def seen():
            reader.stdin.write("\n")
            return reader.stdout.readline().strip()

        assert seen()
        yield seen


@pytest.mark.parametrize("is_read_only", [True, False])
def test_an_open_reader_blocks_nothing_and_keeps_its_old_data(tmp_path, is_read_only):
    publish_build(tmp_path, "old")
    with holding_open(tmp_path / "marts.duckdb", is_read_only=is_read_only) as seen:
        publish_build(tmp_path, "new")
        assert seen() == "old"
        assert published_builds(tmp_path) == ({"new"}, {"new"})


@pytest.mark.parametrize("locked", ["marts.duckdb", "parquet", "report.html"])
def test_a_refused_rename_keeps_both_builds_until_it_is_completed(tmp_path, monkeypatch, locked):
    """Windows refuses to rename or replace what a reader holds open."""
    publish_build(tmp_path, "old")
    replace = Path.replace

    def refuse(source, target):
        if tmp_path / locked in (source, target):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with pytest.raises(BuildError, match=f"{locked}: Access is denied.*complete_publication"):
            publish_build(tmp_path, "new")
    assert published_builds(tmp_path) == ({"old"}, {"old"})
    assert len(list(tmp_path.glob("history/*"))) == 1

    destination.move_into_place(tmp_path)
    assert published_builds(tmp_path) == ({"new"}, {"new"})
    with pytest.raises(BuildError, match="No finished build"):
        destination.move_into_place(tmp_path)


def publish_in_a_process(out, prelude):
    script = f"{prelude}\nimport sys, pathlib\nfrom support.publishing import publish_build\n"
    script += "publish_build(pathlib.Path(sys.argv[1]), 'new')"
    command = [sys.executable, "-c", script, out]
    return subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True, check=False)


KILL_AT_RENAME = """
import itertools, os, sys
count = itertools.count()
sys.addaudithook(lambda event, _: event == "os.rename" and next(count) == {} and os._exit(9))
"""


def test_a_kill_at_any_rename_leaves_whole_files_and_the_next_build_recovers(tmp_path):
    for point in itertools.count():
        publish_build(tmp_path, f"old-{point}")
        assert published_builds(tmp_path) == ({f"old-{point}"},) * 2
        if publish_in_a_process(tmp_path, KILL_AT_RENAME.format(point)).returncode != 9:
            break
        assert database_build(tmp_path) == {f"old-{point}"}
        assert parquet_builds(tmp_path) in (set(), {f"old-{point}"}, {"new"})
        shutil.rmtree(tmp_path / "history")
    assert point >= 5
    assert published_builds(tmp_path) == ({"new"}, {"new"})


def test_a_full_disk_leaves_the_last_publication_and_no_litter(tmp_path):
    pytest.importorskip("resource")
    publish_build(tmp_path, "old")
    before = sorted(tmp_path.rglob("*"))
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))"
    assert "The last publication is untouched" in publish_in_a_process(tmp_path, limit).stderr
    assert published_builds(tmp_path) == ({"old"}, {"old"})
    assert sorted(tmp_path.rglob("*")) == before


def test_publications_at_the_same_time_take_turns(tmp_path):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: publish_build(tmp_path, name), "abc"))
    assert published_builds(tmp_path) in [({name}, {name}) for name in "abc"]


def test_history_says_what_each_build_reported(tmp_path):
    publish_build(tmp_path, "march")
    publish_build(tmp_path, "trial", keep_history=False)
    publish_build(tmp_path, "june")
    history = duckdb.sql(
        f"select distinct build_id, source from '{tmp_path}/history/*/results.parquet' order by 1"
    )
    assert history.fetchall() == [("june", "june"), ("march", "march")]


def test_a_work_database_in_use_is_refused_and_a_damaged_one_discarded(tmp_path):
    publish_build(tmp_path, "old")
    path = tmp_path / "marts.duckdb"
    with holding_open(path, is_read_only=True), pytest.raises(BuildError, match="Another build"):
        check_work_database(path, {})
    path.write_bytes(path.read_bytes()[:5000])
    check_work_database(path, {})
    assert not path.exists()


def test_patient_level_marts_appear_only_while_asked_for(tmp_path):
    publish_build(tmp_path, "first", publish_patient_level=True)
    assert (tmp_path / "parquet/cases.parquet").exists()
    publish_build(tmp_path, "second")
    assert not list(tmp_path.rglob("cases*"))
    with duckdb.connect(tmp_path / "marts.duckdb") as connection:
        assert connection.sql("show tables").fetchall() == [("builds",), ("results",)]


def test_a_users_own_file_is_never_deleted(tmp_path):
    publish_build(tmp_path, "old")
    own = tmp_path / "parquet/mine.parquet"
    duckdb.sql("select 1").to_parquet(str(own))
    with pytest.raises(BuildError, match="would delete it"):
        publish_build(tmp_path, "new")
    own.unlink()
    assert published_builds(tmp_path) == ({"old"}, {"old"})


def test_a_build_with_no_risk_model_removes_the_calculator_but_never_a_users_page(tmp_path):
    calculator = tmp_path / "calculator.html"
    publish_build(tmp_path, "old")
    shutil.copy(tmp_path / "report.html", calculator)
    publish_build(tmp_path, "new")
    assert not calculator.exists()
    calculator.write_text("<p>Mine</p>")
    with pytest.raises(BuildError, match="would delete it"):
        publish_build(tmp_path, "newer")
    assert calculator.read_text() == "<p>Mine</p>"


def test_a_path_may_hold_spaces_quotes_and_accents(tmp_path):
    out = tmp_path / 'l\'hôpital [2024] "final"'
    publish_build(out, "new")
    assert published_builds(shutil.copytree(out, tmp_path / "copy")) == ({"new"}, {"new"})
