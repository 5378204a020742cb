"""Simulated providers as input to the benchmark statistics."""

import numpy as np
import pyarrow as pa

from carebench.demo.benchmarks import Measure, simulate
from carebench.fits.benchmarks.populations import fit_populations
from carebench.settings import Settings
from carebench.stats.benchmarks import Counts


def providers(size, mu, sigma, denominators, seed=0, **richer):
    measure = Measure("test", "Test", "higher", mu, sigma, denominators, **richer)
    return simulate(measure, seed, size)


def as_counts(table, *, is_rounded=False):
    """With `is_rounded`, every numerator within half a point of the whole percent."""
    r, n, percent = (table[name].to_numpy() for name in ("numerator", "denominator", "percent"))
    if not is_rounded:
        return Counts.of(r, r, n)
    low, high = -(n * (1 - 2 * percent) // 200), n * (2 * percent + 1) // 200
    return Counts.of(np.maximum(low, 0), np.minimum(high, n), n)


def fit_table(table, distribution="normal", covariates=(), **settings):
    """What a build's Python model gives for these providers as one population."""
    observations = table.assign(
        population_id="test",
        measure_id="test",
        successes_lower=table.numerator,
        successes_upper=table.numerator,
    )
    measure = {"measure_id": "test", "direction": "higher", "compare_with": []}
    measure |= {"distribution": distribution, "covariates": list(covariates)}
    [fit] = fit_populations(
        pa.table(observations), pa.Table.from_pylist([measure]), pa.table({}), Settings(**settings)
    ).to_pylist()
    return fit
