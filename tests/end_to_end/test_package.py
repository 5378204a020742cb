"""The wheel, run from another folder: `build` and `demo`, and the library beside that build."""

import subprocess
import sys
import zipfile

import pandas as pd
import pytest

import carebench
from carebench.demo import benchmarks, early_warning
from carebench.demo.surgical_registry import simulate_registry
from support.builds import clean_environment
from support.files import write_files
from support.postgres import PASSWORD, start_postgres
from support.reference import ROOT


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The unpacked wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def run(site, folder, *words, **variables):
    environment = clean_environment()
    # The settings of a user's own dbt project must not reach this one.
    environment |= {"DBT_TARGET": "prod", "DBT_PROFILES_DIR": str(folder)}
    return subprocess.run(
        [sys.executable, "-B", "-m", "carebench", *words],
        cwd=folder,
        env=environment | {"PYTHONPATH": str(site)} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


@pytest.fixture(scope="module")
def folder(site, tmp_path_factory):
    """A user's folder, after a build of every subject from its `data` into its `out`."""
    folder = tmp_path_factory.mktemp("user") / "the user's"
    data = write_files(folder / "data", {})
    benchmarks.write(data)
    early_warning.write(data)
    simulate_registry(case_count=4000, code_count=60).write(data)
    before = stamps(site)
    result = run(site, folder, "build", "data", "--out", "out", "--threads", "1")
    assert result.returncode == 0, result.stdout
    assert stamps(site) == before
    return folder


def test_the_wheel_builds_its_own_project_and_writes_only_the_output(site, folder):
    assert str(site / "carebench" / "project") in (folder / "out.work/logs/dbt.log").read_text()
    assert sorted(path.name for path in folder.iterdir()) == ["data", "out", "out.work"]


@pytest.mark.parametrize(
    ("function", "feeds", "headline"),
    [
        ("benchmarks", "provider_measures measures providers", "provider_benchmarks"),
        ("risk_model", "surgical_cases procedures surgeon_ratings", "risk_coefficients"),
        ("procedure_complexity", "surgical_cases procedures", "word_complexities"),
        ("early_warning", "encounters vitals deterioration_events external_scores", "ews_alerts"),
    ],
)
def test_the_library_gives_the_builds_marts(folder, function, feeds, headline):
    frames = {}
    for feed in feeds.split():
        [path] = (folder / "data").glob(f"{feed}.*")
        is_csv = path.suffix == ".csv"
        frames[feed] = pd.read_csv(path, dtype="str") if is_csv else pd.read_parquet(path)
    marts, built = getattr(carebench, function)(**frames), carebench.read_marts(folder / "out")
    assert len(marts[headline]) > 10
    # The shared marts describe the whole build.
    for name in marts.keys() - {"builds", "input_files", "data_issues", "model_fits", "providers"}:
        pd.testing.assert_frame_equal(marts[name], built[name], rtol=1e-9, obj=name)


def test_bad_input_exits_with_3_and_leaves_the_last_publication(site, folder, tmp_path):
    rows = "provider_id,measure_id,numerator,denominator\na,SEP_1,12,10\n"
    write_files(tmp_path, {"provider_measures.csv": rows})
    before = (folder / "out/marts.duckdb").stat()
    result = run(site, folder, "build", tmp_path, "--out", "out")
    assert result.returncode == 3
    assert "1 of 1 provider_measures rows were rejected" in result.stdout
    assert "\x1b[" not in result.stdout
    assert (folder / "out/marts.duckdb").stat().st_mtime_ns == before.st_mtime_ns


def test_a_build_fills_postgresql_and_records_no_password(site, folder, tmp_path):
    rows = "provider_id,measure_id,numerator,denominator\na,SEP_1,1,2\n"
    write_files(tmp_path, {"provider_measures.csv": rows})
    with start_postgres() as postgres:
        url = postgres.url()
        result = run(
            site,
            folder,
            "build",
            tmp_path,
            "--debug",
            "--verbose",
            CAREBENCH_OUT="out",
            CAREBENCH_POSTGRES=url,
        )
        assert result.returncode == 0, result.stdout
        for name, mart in carebench.read_marts(folder / "out").items():
            assert postgres.run(f"select count(*) from carebench.{name}") == [(len(mart),)]
        assert postgres.run("select raw_rate from carebench.provider_estimates") == [(0.5,)]
    assert PASSWORD not in result.stdout
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert folder / "out.work/logs/dbt.log" in files
    assert [path for path in files if PASSWORD.encode() in path.read_bytes()] == []


def test_the_demo_ignores_the_real_folders_and_server(site, tmp_path):
    (tmp_path / ".env").write_text("CAREBENCH_DATA=missing\n")
    real = {"CAREBENCH_OUT": "real", "CAREBENCH_DATA": "missing", "CAREBENCH_POSTGRES": "none"}
    result = run(site, tmp_path, "demo", "--select", "+intake_notices", **real)
    assert result.returncode == 0, result.stdout
    assert (tmp_path / "demo-warehouse.work/demo/provider_measures.csv").exists()
    assert not (tmp_path / "real").exists()
