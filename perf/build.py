"""Times whole builds, from CSV files to published marts and pages, each beside its yardstick.

python perf/build.py [small] [measures] [rebuild] [registry] [tenfold]
"""

import shutil
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from carebench.demo import benchmarks
from carebench.demo.surgical_registry import OUTCOMES, simulate_registry
from processes import Cost, apart, run, run_dbt
from timing import print_table, timed

type Row = dict[str, object]

CASE_COUNT, HOSPITAL_COUNT, CODE_COUNT, SEED = 1_414_006, 393, 2805, 2
MEASURE = benchmarks.Measure("", "", "higher", 1, 0.7, (10, 1_000))
EMPTY_PROJECT = {
    "dbt_project.yml": "{name: empty, profile: empty, flags: {send_anonymous_usage_stats: false}}",
    "profiles.yml": "empty: {target: a, outputs: {a: {type: duckdb, path: empty.duckdb}}}",
    "models/one.sql": "select 1 as one",
}


def row(work: str, cost: Cost, yardstick: str, seconds: float) -> Row:
    return {
        "Work": work,
        "Seconds": cost.seconds,
        "Peak memory (GB)": cost.peak_gb,
        "Yardstick": yardstick,
        "Its seconds": seconds,
        "Ours over its": cost.seconds / seconds,
    }


def write_measures(folder: Path, measure_count: int, provider_count: int) -> None:
    (folder / "data").mkdir(parents=True, exist_ok=True)
    ids = [f"m{number}" for number in range(measure_count)]
    rows = pd.concat(
        benchmarks.simulate(MEASURE, seed, provider_count).assign(measure_id=measure_id)
        for seed, measure_id in enumerate(ids)
    ).drop(columns=["true_rate", "percent"])
    rows.to_csv(folder / "data/provider_measures.csv", index=False)
    measures = pd.DataFrame({"measure_id": ids, "direction": "higher"})
    measures.to_csv(folder / "data/measures.csv", index=False)


def write_registry(folder: Path, case_count: int) -> None:
    simulate_registry(case_count, HOSPITAL_COUNT, CODE_COUNT, SEED).write(folder / "data")


def first_build(folder: Path) -> Cost:
    shutil.rmtree(folder / "out.work", ignore_errors=True)
    return run_dbt(folder)


def small(folder: Path) -> Iterator[Row]:
    write_measures(folder, 1, 20)
    (folder / "empty/models").mkdir(parents=True)
    for name, text in EMPTY_PROJECT.items():
        (folder / "empty" / name).write_text(text)
    pairs = [(first_build(folder), run("dbt", "run", cwd=folder / "empty")) for _ in range(5)]
    ours = sorted((cost for cost, _ in pairs), key=lambda cost: cost.seconds)[2]
    empty = median(cost.seconds for _, cost in pairs)
    yield row("20 rows", ours, "A dbt project with one trivial model", empty)


def nutpie_seconds() -> float:
    import nutpie

    from benchmarks import peer_model

    rows = benchmarks.simulate(MEASURE, 0, 3000)
    model = peer_model(*np.array(rows[["numerator", "numerator", "denominator"]]).T)
    return timed(partial(nutpie.sample, model, chains=4, draws=1000, progress_bar=False))[0]


def measures(folder: Path) -> Iterator[Row]:
    costs = []
    for count in (1, 500):
        apart(write_measures, folder, count, 3000)
        costs.append(first_build(folder))
    one, many = costs
    each = Cost((many.seconds - one.seconds) / 499, many.peak_gb)
    yield row("500 measures of 3,000 providers", many, "One such measure", one.seconds)
    yield row("Each further measure", each, "nutpie, sampling one", apart(nutpie_seconds))


def rebuild(folder: Path) -> Iterator[Row]:
    apart(write_registry, folder, 200_000)
    write_measures(folder, 5, 3000)
    first = first_build(folder)
    write_measures(folder, 6, 3000)
    work = "200,000 cases, after a file of measures changed"
    yield row(work, run_dbt(folder), "The first build", first.seconds)


def gpboost_seconds() -> float:
    from mixed_model import peer, universal_problems

    registry = simulate_registry(CASE_COUNT, HOSPITAL_COUNT, CODE_COUNT, SEED)
    problems = universal_problems(registry, list(OUTCOMES))
    return sum(timed(partial(peer, problem, threads=2), repeats=1)[0] for problem in problems)


@cache
def registry_build(case_count: int) -> Cost:
    with TemporaryDirectory() as folder:
        apart(write_registry, Path(folder), case_count)
        return first_build(Path(folder))


def registry(folder: Path) -> Iterator[Row]:
    cost = registry_build(CASE_COUNT)
    yield row(f"{CASE_COUNT:,} cases", cost, "GPBoost, eight fits alone", apart(gpboost_seconds))


def tenfold(folder: Path) -> Iterator[Row]:
    base, cost = registry_build(CASE_COUNT), registry_build(10 * CASE_COUNT)
    yield row(f"{10 * CASE_COUNT:,} cases", cost, "A tenth of them", base.seconds)


if __name__ == "__main__":
    works = {work.__name__: work for work in (small, measures, rebuild, registry, tenfold)}
    table: list[Row] = []
    with TemporaryDirectory() as scratch:
        run("dbt", "parse", CAREBENCH_OUT=Path(scratch, "parse"))
        for name in sys.argv[1:] or works:
            table += works[name](Path(scratch, name))
    print_table(table)
