"""Simulated providers as the benchmark engines take them."""

import numpy as np

from carebench.demo.benchmarks import Measure, simulate
from carebench.stats.benchmarks import Counts


def providers(size, mu, sigma, denominators, seed=0):
    return simulate(Measure("test", "Test", "higher", mu, sigma, denominators), seed, size)


def as_counts(table, *, is_rounded=False):
    """With `is_rounded`, every numerator within half a point of the whole percent."""
    r, n, percent = (table[name].to_numpy() for name in ("numerator", "denominator", "percent"))
    if not is_rounded:
        return Counts.of(r, r, n)
    low, high = -(n * (1 - 2 * percent) // 200), n * (2 * percent + 1) // 200
    return Counts.of(np.maximum(low, 0), np.minimum(high, n), n)
