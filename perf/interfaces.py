"""Times each subject through dbt, the command line and the library: `python perf/interfaces.py`.

Name sizes (`small`, `large`) or subjects (`benchmarks`, `surgical`, `warning`) to run fewer.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

import carebench
from carebench.demo import benchmarks, early_warning
from carebench.demo.surgical_registry import simulate_registry
from processes import run
from timing import print_table, timed

type Frames = dict[str, pd.DataFrame]
type Row = dict[str, object]

SIZES = ("small", "large")
NEW_PROCESS = """
import sys, pathlib, pandas, carebench
folder, *functions = sys.argv[1:]
frames = {path.stem: pandas.read_parquet(path) for path in pathlib.Path(folder).iterdir()}
for function in functions:
    getattr(carebench, function)(**frames)
"""


def rates(row_count: int) -> Frames:
    """Measures of at most 4,000 providers, about as many as CMS has."""
    size = min(row_count, 4000)
    measure = benchmarks.MEASURES[0]
    ids = [f"m{number}" for number in range(row_count // size)]
    tables = [benchmarks.simulate(measure, i, size).assign(measure_id=m) for i, m in enumerate(ids)]
    return {
        "provider_measures": pd.concat(tables).drop(columns=["true_rate", "percent"]),
        "measures": pd.DataFrame({"measure_id": ids, "direction": measure.direction}),
    }


def operations(case_count: int) -> Frames:
    registry = simulate_registry(case_count, code_count=min(case_count // 50, 1000))
    return {feed: getattr(registry, feed).to_pandas() for feed in ("surgical_cases", "procedures")}


@dataclass(frozen=True)
class Subject:
    simulate: Callable[[int], Frames]
    sizes: tuple[int, int]
    feed: str
    functions: tuple[str, ...]


SUBJECTS = {
    "benchmarks": Subject(rates, (20, 40_000), "provider_measures", ("benchmarks",)),
    "surgical": Subject(
        operations, (4000, 100_000), "surgical_cases", ("risk_model", "procedure_complexity")
    ),
    "warning": Subject(early_warning.simulate, (100, 20_000), "vitals", ("early_warning",)),
}


def seconds(work: Callable[[], object]) -> float:
    return timed(work, repeats=1)[0]


def command(program: str, *words: object, **variables: Path) -> float:
    return run(program, *words, **variables).seconds


def call_library(subject: Subject, frames: Frames) -> None:
    for name in subject.functions:
        getattr(carebench, name)(**frames)


def build_row(subject: Subject, frames: Frames, folder: Path) -> Row:
    data = folder / "data"
    data.mkdir(parents=True)
    for feed, rows in frames.items():
        rows.to_parquet(data / f"{feed}.parquet", index=False)
    return {
        "Rows": f"{len(frames[subject.feed]):,}",
        "`dbt run`": command("dbt", "run", CAREBENCH_DATA=data, CAREBENCH_OUT=folder / "dbt"),
        "`carebench build`": command("carebench", "build", data, "--out", folder / "out"),
        "`carebench check`": command("carebench", "check", data),
        "Library, new process": command("python", "-c", NEW_PROCESS, data, *subject.functions),
        "Library, later call": seconds(partial(call_library, subject, frames)),
    }


def risk_rows(cases: pd.DataFrame, folder: Path) -> Iterator[Row]:
    """One patient and then all, by the model that `build_row` published."""
    out, file = folder / "out", folder / "data" / "surgical_cases.parquet"
    one = {"procedure_code": "44140", "age": 71}
    for patients, words in (
        (pd.DataFrame([one]), [f"{name}={value}" for name, value in one.items()]),
        (cases, [file, "--csv", folder / "risks.csv"]),
    ):
        yield {
            "Patients": f"{len(patients):,}",
            "`carebench risk`": command("carebench", "risk", "--marts", out, *words),
            "`predict_risk`": seconds(partial(carebench.predict_risk, out, patients)),
        }


def main(words: set[str], scratch: Path) -> None:
    # A notebook has made its imports by its second call, and a clone has parsed its project.
    for subject in SUBJECTS.values():
        call_library(subject, subject.simulate(subject.sizes[0]))
    command("dbt", "parse", CAREBENCH_OUT=scratch / "parse")
    builds: list[Row] = []
    risks: list[Row] = []
    for name, subject in SUBJECTS.items():
        for size, count in zip(SIZES, subject.sizes, strict=True):
            if name in (words & {*SUBJECTS} or SUBJECTS) and size in (words & {*SIZES} or SIZES):
                frames, folder = subject.simulate(count), scratch / name / size
                builds.append({"Subject": name} | build_row(subject, frames, folder))
                if name == "surgical":
                    risks = list(risk_rows(frames[subject.feed], folder))
    for rows in filter(None, (builds, risks)):
        print_table(rows)
        print()
    print("carebench --help:", command("carebench", "--help"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main({*sys.argv[1:]}, Path(scratch))
