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

    @property
    def work(self):
        return self.out.with_name(f"{self.out.name}.work")

    def connect(self, *, work=False):
        """The published marts, or with `work` the work database, where every model is."""
        path = self.work / "work.duckdb" if work else self.out / "marts.duckdb"
        return duckdb.connect(path, read_only=True)

    def rows(self, sql, *, work=False):
        with self.connect(work=work) as connection:
            return connection.sql(sql).fetchall()

    def frame(self, sql, *, work=False):
        with self.connect(work=work) as connection:
            return connection.sql(sql).df()


def build(out, data=None, *flags, check=True, **keywords):
    """Build `data`, or the demo, into `out`. The keywords are those of `start`.

    With `--select` among the flags, nothing is published: read the result with `work=True`.
    """
    process = start(out, data, *flags, **keywords)
    output, _ = process.communicate()
    assert not check or process.returncode == 0, output
    return Build(out, process.returncode, output)


def start(out, data=None, *flags, config=None, command="run", env=None, under=(), **settings):
    """Start dbt, `under` another program if one is given. Further keywords are dbt vars."""
    folders = {"CAREBENCH_OUT": out, "CAREBENCH_DATA": data, "CAREBENCH_CONFIG": config}
    environment = clean_environment()
    environment |= {name: str(folder) for name, folder in folders.items() if folder}
    arguments = [command, "--no-use-colors", "--vars", json.dumps(settings), *flags]
    arguments += ["--target-path", target_folder(has_vars=bool(settings))]
    arguments += ["--log-path", out.with_name(f"{out.name}-logs")]
    return subprocess.Popen(
        [*under, Path(sys.executable).with_name("dbt"), *arguments],
        cwd=ROOT,
        env=environment | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def clean_environment():
    """The environment, without the folders and server that the developer has named."""
    return {k: v for k, v in os.environ.items() if not k.startswith("CAREBENCH_")}


def target_folder(*, has_vars=False):
    """dbt parses the project again whenever the vars change, so builds without any keep theirs."""
    worker = os.environ.get("PYTEST_XDIST_WORKER", "main")
    return ROOT / "target" / f"tests-{worker}-{'vars' if has_vars else 'defaults'}"
