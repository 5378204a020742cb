"""The checks, intervals and richer models against simulated truths, and the cost of peer groups.

export OPENBLAS_NUM_THREADS=1
python perf/benchmark_models.py checks [PROVIDERS ...]
python perf/benchmark_models.py intervals
python perf/benchmark_models.py richer [MODEL ...]
python perf/benchmark_models.py states CMS_FOLDER
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from carebench.demo.benchmarks import Measure, simulate
from carebench.fits.benchmarks.populations import fit_populations
from carebench.memory.warehouse import open_warehouse
from carebench.settings import Settings
from carebench.stats.benchmarks import (
    Counts,
    check,
    distribution_to_try,
    implausible,
    integrate,
    sample,
    summarise,
    targets,
)
from timing import print_table

type Rows = Iterator[dict[str, object]]

truth = partial(Measure, "", "", "higher")
NORMAL = truth(1.8, 0.9, (20, 200))
TRUTHS = {
    "normal": NORMAL,
    "student_t": replace(NORMAL, distribution="student_t"),
    "beta": replace(NORMAL, distribution="beta"),
    "mixture": replace(NORMAL, distribution="mixture"),
    "volume": replace(NORMAL, sigma=0.5, volume_slope=0.3),
}


def counts_of(table: pd.DataFrame, *covariates: pd.Series) -> Counts:
    return Counts.of(table.numerator, table.numerator, table.denominator, *covariates)


def checks(*sizes: str) -> Rows:
    """Of 100 populations: how many fail a check, get the right advice, or have an implausible."""
    for name, measure in TRUTHS.items():
        row: dict[str, object] = {"Truth": f"`{name}`"}
        for size in map(int, sizes or (30, 300, 1_000, 3_000)):
            tallies = np.zeros(3, dtype=int)
            for seed in range(100):
                counts = counts_of(simulate(measure, seed, size))
                posterior = integrate(counts)
                found = check(counts, posterior)
                shape = distribution_to_try(found, "normal", posterior.parameters["mu"])
                is_named = found["volume"].is_failed if name == "volume" else shape == name
                is_failed = any(c.is_failed for c in found.values())
                tallies += [is_failed, is_named, implausible(counts).any()]
            row[f"{size:,} providers"] = " / ".join(map(str, tallies))
        yield row


def intervals() -> Rows:
    """How often 95% intervals hold the truth, in 6 years of each of 50 populations."""
    for size in (12, 60, 300):
        covered, pms = [], []
        for run in range(300):
            table = simulate(NORMAL, run // 6, size, year=run)
            counts, rates = counts_of(table), table.true_rate
            posterior = integrate(counts)
            summary = summarise(counts, posterior)
            pm, hist = targets(counts, posterior, summary, [90])
            pms.append([pm.rate, pm.lower, pm.upper])
            ranks = rates.rank(ascending=False)
            covered.append(
                {
                    "Rate": rates.between(summary.lower, summary.upper).mean(),
                    "Rank": ranks.between(summary.rank_lower, summary.rank_upper).mean(),
                    "`hist`": hist.lower <= sorted(rates)[summary.hist_order(90) - 1] <= hist.upper,
                    "`pm`": pm.lower <= rates.quantile(0.9) <= pm.upper,
                }
            )
        values, lower, upper = np.reshape(pms, (-1, 6, 3)).T
        usual = (values.sum(axis=0) - values) / 5
        shares = pd.DataFrame(covered).mean()
        shares["`pm`, its usual value"] = ((lower <= usual) & (usual <= upper)).mean()
        yield {"Providers": size} | shares.map("{:.1%}".format).to_dict()


def richer(*names: str) -> Rows:
    """The true model and then the default, over 4 populations of 300. Errors are in points."""
    for name in names or [*TRUTHS][1:]:
        measure, results = TRUTHS[name], []
        for seed in range(4):
            table = simulate(measure, seed, 300)
            plain, rates = counts_of(table), table.true_rate
            full = counts_of(table, np.log(table.denominator)) if measure.volume_slope else plain
            fits = (full, sample(full, measure.distribution)), (plain, integrate(plain))
            for counts, posterior in fits:
                summary = summarise(counts, posterior)
                results.append(
                    [
                        np.square(summary.mean - rates).mean() ** 0.5,
                        np.abs(summary.histogram - np.sort(rates)).mean(),
                        rates.between(summary.lower, summary.upper).mean(),
                        any(c.is_failed for c in check(counts, posterior).values()),
                    ]
                )
        columns = {
            "Error in a rate": ".2f",
            "Error in a percentile": ".2f",
            "Coverage (%)": ".1f",
            "Fail a check (%)": ".0f",
        }
        means = 100 * np.reshape(results, (-1, 2, len(columns))).mean(axis=0).T
        yield {"Truth": f"`{name}`"} | {
            column: f"{ours:{form}} / {default:{form}}"
            for (column, form), (ours, default) in zip(columns.items(), means, strict=True)
        }


def states(folder: str) -> Rows:
    settings = Settings(peer_groups=["state"])
    with open_warehouse(settings) as warehouse:
        warehouse.read(Path(folder))
        observations = warehouse.relation("int_benchmarks__observations")
        lookups = [
            warehouse.relation(n).to_arrow_table() for n in ("stg_measures", "stg_providers")
        ]
        for label, operator in (("National", "="), ("State", "!=")):
            rows = observations.filter(f"peer_group {operator} 'all'").to_arrow_table()
            start = time.process_time()
            fits = fit_populations(rows, *lookups, settings)
            seconds = time.process_time() - start
            yield {"Populations": label, "Count": len(fits), "Fits (CPU s)": seconds}


if __name__ == "__main__":
    tables = {table.__name__: table for table in (checks, intervals, richer, states)}
    print_table([*tables[sys.argv[1]](*sys.argv[2:])])
