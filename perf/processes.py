"""Runs a command of this environment as a user would, and says what it cost."""

import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from carebench.folders import PROJECT


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float


def run(program: str, *words: object, cwd: Path = PROJECT, **variables: object) -> Cost:
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CAREBENCH_")}
    environment |= {name: str(value) for name, value in variables.items()}
    line = [Path(sys.executable).with_name(program), *map(str, words)]
    start = time.perf_counter()
    with subprocess.Popen(line, cwd=cwd, env=environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{program} failed:\n{output}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024e-9)


def apart[T](work: Callable[..., T], *arguments: object) -> T:
    """In another process, because a build's peak memory starts from that of its parent."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def run_dbt(folder: Path, *flags: str) -> Cost:
    """Build `folder/data` into `folder/out`."""
    return run("dbt", "run", *flags, CAREBENCH_DATA=folder / "data", CAREBENCH_OUT=folder / "out")
