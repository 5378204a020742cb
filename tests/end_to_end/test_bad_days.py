"""One output folder through an unwatched scheduler's bad days, with every subject in it.

The tests run in order, and each starts from what the one before left.
"""

import hashlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import pytest

from carebench.demo import early_warning
from carebench.demo.surgical_registry import simulate_registry
from support.builds import Build, build, start, target_folder
from support.reference import require

MARKER = "zq9marker"
IDS = ["case_id", "patient_id", "encounter_id"]
BAD_CELLS = {"surgical_cases": ["age", "mortality"], "vitals": ["spo2", "observed_at"]}
MEASURES = "provider_id,measure_id,numerator,denominator\n" + "".join(
    f"H{number},SEP_1,{40 + 2 * number},100\n" for number in range(20)
)
SOCKET_CALLS = ["strace", "--follow-forks", "--seccomp-bpf", "--trace=connect,sendto,sendmsg"]


@dataclass
class Site:
    data: Path
    out: Path
    first: Build
    trace: Path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bad-days") / 'l\'hôpital "Nord" 2025'
    data, trace = folder / "in put", folder / "trace.txt"
    data.mkdir(parents=True)
    write_marked_feeds(data)
    tracer = [*SOCKET_CALLS, f"--output={trace}"] if shutil.which("strace") else []
    return Site(data, folder / "out", build(folder / "out", data, under=tracer), trace)


def write_marked_feeds(data):
    """Small feeds in which every patient's id and every bad cell holds the marker."""
    registry = simulate_registry(1500, hospital_count=4, code_count=20)
    feeds = early_warning.simulate(150) | {
        "surgical_cases": registry.surgical_cases.to_pandas(),
        "procedures": registry.procedures.to_pandas(),
    }
    for name, rows in feeds.items():
        for column in rows.columns.intersection(IDS):
            rows[column] = MARKER + rows[column].astype(str)
        for row, column in enumerate(BAD_CELLS.get(name, [])):
            rows[column] = rows[column].astype(str).mask(rows.index == row, f"{MARKER} cell")
        rows.to_csv(data / f"{name}.csv", index=False)
    (data / "provider_measures.csv").write_text(MEASURES)


def marts(out):
    """Each mart's rows as the database has them, which the Parquet file must have too."""
    with duckdb.connect(out / "marts.duckdb", read_only=True) as connection:
        names = [name for (name,) in connection.sql("show tables").fetchall()]
        tables = {name: connection.table(name).order("all").to_arrow_table() for name in names}
        for name, rows in tables.items():
            with (out / "parquet" / f"{name}.parquet").open("rb") as file:
                stored = connection.from_arrow(pq.read_table(file))
            assert stored.order("all").to_arrow_table().equals(rows), name
    return tables


def published_build(out):
    """The one build that every published file names."""
    [build_id] = marts(out)["builds"]["build_id"].to_pylist()
    for path in (out / "parquet").iterdir():
        assert pq.read_metadata(path).metadata[b"carebench_build_id"].decode() == build_id
    assert all(build_id in page.read_text(encoding="utf-8") for page in out.glob("*.html"))
    return build_id


def wait_for(process, pattern):
    assert any(re.search(pattern, line) for line in process.stdout), f"never printed {pattern}"


def files_with_marker(*folders):
    """Compression would hide the marker from a search of the bytes, so tables are read too."""
    found = []
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        text = path.read_bytes().decode(errors="ignore")
        if path.suffix == ".parquet":
            text += str(pq.read_table(path).to_pydict())
        found += [path.name] * (MARKER in text.lower())
    return found


def test_no_patient_id_or_bad_cell_is_shown_or_published(site):
    assert "1 blanked: unreadable (age)" in site.first.output
    assert MARKER not in site.first.output.lower()
    assert all(len(marts(site.out)[name]) for name in ("hospital_outcomes", "ews_alerts"))
    logs = site.out.with_name("out-logs")
    assert files_with_marker(site.out, logs, target_folder()) == []
    assert "vitals.csv" in files_with_marker(site.data)


def test_the_work_database_is_private_and_outside_the_output_folder(site):
    [(patient,)] = site.first.rows("select max(case_id) from feeds.surgical_cases", work=True)
    assert MARKER in patient
    assert site.first.work.stat().st_mode & 0o077 == 0
    assert not site.first.work.is_relative_to(site.out)


def test_a_build_opens_no_network_connection(site, tmp_path):
    require(shutil.which("strace"), "strace is not installed")
    assert "exited with 0" in site.trace.read_text()
    assert "AF_INET" not in site.trace.read_text()

    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import socket; socket.create_connection({server.getsockname()})"
        tracer = [*SOCKET_CALLS, f"--output={tmp_path / 'trace'}"]
        subprocess.run([*tracer, sys.executable, "-c", script], check=True)
    assert "AF_INET" in (tmp_path / "trace").read_text(), "the trace would miss a connection"


def test_a_second_build_is_refused_and_a_killed_one_leaves_the_publication(site):
    before = published_build(site.out)
    with start(site.out, site.data) as running:
        wait_for(running, "Reading vitals")
        running.send_signal(signal.SIGSTOP)
        second = build(site.out, site.data, check=False)
        running.kill()
    assert second.exit_code != 0
    assert "Another build or tool has" in second.output
    assert published_build(site.out) == before

    with start(site.out, site.data) as running:
        wait_for(running, "Publishing")
        running.kill()
    assert published_build(site.out) == before


def test_a_read_only_output_folder_is_named(site):
    before = published_build(site.out)
    # Root ignores permissions unless it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    site.out.chmod(0o555)
    refused = build(site.out, site.data, check=False, under=as_user)
    site.out.chmod(0o755)
    assert refused.exit_code != 0
    assert f"Cannot write to {site.out}" in refused.output
    assert "Reading" not in refused.output
    assert published_build(site.out) == before


def test_a_rebuild_reuses_other_subjects_fits_and_equals_a_clean_build(site, tmp_path):
    revised = MEASURES.replace("H0,SEP_1,40", "H0,SEP_1,97")
    (site.data / "provider_measures.csv").write_text(revised)
    rebuilt = build(site.out, site.data)
    reused = re.findall(r"int_(\w+)__fits \.+ \[REUSED", rebuilt.output)
    assert sorted(reused) == ["procedures", "surgical"]

    clean = build(tmp_path / "out", site.data, "--threads", "1")
    ours, theirs = marts(site.out), marts(clean.out)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if not ours[name].equals(theirs[name])] == ["builds"]


def test_a_retry_never_publishes_rows_that_were_read_before(site):
    before = published_build(site.out)
    (site.data / "provider_measures.csv").write_text(MEASURES + f"H99,SEP_1,{MARKER},10\n")
    failed = build(site.out, site.data, check=False)
    assert "1 of 21 provider_measures rows were rejected" in failed.output
    (site.data / "provider_measures.csv").write_text(MEASURES)
    retried = build(site.out, site.data, command="retry", check=False)
    assert retried.exit_code != 0
    assert "A retry never publishes" in retried.output
    assert published_build(site.out) == before
    assert MARKER not in failed.output + retried.output
    assert files_with_marker(site.out.with_name("out-logs"), target_folder()) == []


def test_removed_feeds_leave_no_rows_and_a_late_edit_changes_nothing(site):
    measures = site.data / "provider_measures.csv"
    for path in set(site.data.iterdir()) - {measures}:
        path.unlink()
    with start(site.out, site.data) as running:
        wait_for(running, "Validating")
        measures.write_text(MEASURES + "H99,SEP_1,5,10\n")
        running.communicate()
    assert running.returncode == 0
    tables = marts(site.out)
    assert tables["input_files"]["sha256"].to_pylist() == [
        hashlib.sha256(MEASURES.encode()).hexdigest()
    ]
    assert len(tables["provider_estimates"]) == 20
    others = ("risk_", "hospital_", "word_", "complexity_", "procedure_risks", "ews_")
    filled = [name for name in tables if name.startswith(others) and len(tables[name])]
    assert filled == ["risk_predictors"], "which lists a seed"
    assert not (site.out / "calculator.html").exists()
