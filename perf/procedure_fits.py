"""Time what procedure complexity adds to a build, on a simulated registry with eight outcomes.

python perf/procedure_fits.py [CASES ...]
"""

import runpy
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import duckdb
import numpy as np
from threadpoolctl import threadpool_limits

from build import write_registry
from carebench.fits.surgical.cases import Cases, read_cases
from carebench.fits.surgical.procedures import linear_risk_terms
from carebench.folders import PROJECT
from processes import apart, run_dbt
from timing import print_table

FIT = "int_procedures__fits"
MODEL = runpy.run_path(str(PROJECT / f"models/intermediate/procedures/{FIT}.py"))["model"]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def linear_risks(cases: Cases) -> None:
    """As the surgical model fits them: on training cases, and again on all."""
    for outcome in cases.outcomes.values():
        terms = None
        for is_in in (~cases.is_validation, True):
            rows = np.flatnonzero(is_in & ~np.isnan(outcome))
            terms = linear_risk_terms(cases, rows, outcome[rows], terms)


def add_further_values(work: duckdb.DuckDBPyConnection) -> None:
    """Noise for each further predictor. Laboratory values go missing three at a time."""
    further = work.sql("""
        select position, is_laboratory, coalesce(len(levels), 2)
        from stg_predictors where not is_in_risk_model order by position
    """).fetchall()
    values = [
        f"if(hash(case_id, {position // 3}) % 10 < 3, null, floor(100 * {uniform}))"
        if is_laboratory
        else f"floor({max(level_count, 2)} * {uniform} ** 6)"
        for position, is_laboratory, level_count in further
        for uniform in [f"(hash(case_id || '/{position}') % 1000 / 1000)"]
    ]
    work.sql(f"""
        create temporary table int_procedures__further_values as
        select case_id, [{", ".join(values)}] as predictor_values from int_surgical__cases
    """)


def measure(folder: Path, case_count: int) -> dict[str, object]:
    apart(write_registry, folder, case_count)
    run_dbt(folder, "--select", f"+{FIT}", "--exclude", FIT)
    with duckdb.connect(folder / "out.work/work.duckdb", read_only=True) as work:
        fit = partial(MODEL, SimpleNamespace(ref=work.table), work)
        row = {"Cases": f"{case_count:,}", "Scores and models": cpu_seconds(fit)}
        names = "int_surgical__cases int_surgical__profiles stg_outcomes int_procedures__codes"
        cases = read_cases(*map(work.table, names.split()))
        informed, plain = (
            cpu_seconds(partial(linear_risks, own)) for own in (cases, replace(cases, texts={}))
        )
        row["Words in the surgical model"] = informed - plain
        add_further_values(work)
        return row | {"Scores and models, with all further predictors": cpu_seconds(fit)}


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [20_000, 1_414_006]
    with TemporaryDirectory() as scratch, threadpool_limits(1, "blas"):
        print_table([measure(Path(scratch, str(size)), size) for size in sizes])
