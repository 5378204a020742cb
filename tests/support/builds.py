"""Runs dbt as a user does: in a process of its own, from the project's root."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb

from support.reference import ROOT


@dataclass
class Build:
    out: Path
    exit_code: int
    output: str

    def connect(self, *, work=False):
        """The published marts, or with `work` the work database, where every model is."""
        path = self.out / (".work/work.duckdb" if work else "marts.duckdb")
        return duckdb.connect(path, read_only=True)

    def rows(self, sql, *, work=False):
        with self.connect(work=work) as connection:
            return connection.sql(sql).fetchall()

    def frame(self, sql, *, work=False):
        with self.connect(work=work) as connection:
            return connection.sql(sql).df()


def build(out, data=None, *flags, config=None, command="run", check=True, env=None, **settings):
    """Build `data`, or the demo, into `out`. Further keywords are dbt vars.

    With `--select` among the flags, nothing is published: read the result with `work=True`.
    """
    folders = {"CAREBENCH_OUT": out, "CAREBENCH_DATA": data, "CAREBENCH_CONFIG": config}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CAREBENCH_")}
    environment |= {name: str(folder) for name, folder in folders.items() if folder}
    # A test process keeps one target folder, so that dbt parses the project once.
    target = ROOT / "target" / f"tests-{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"
    arguments = [command, "--no-use-colors", "--vars", json.dumps(settings), *flags]
    arguments += ["--target-path", target, "--log-path", out.with_name(f"{out.name}-logs")]
    result = subprocess.run(
        [Path(sys.executable).with_name("dbt"), *arguments],
        cwd=ROOT,
        env=environment | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert not check or result.returncode == 0, result.stdout
    return Build(out, result.returncode, result.stdout)
