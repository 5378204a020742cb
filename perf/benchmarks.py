"""Time the exact benchmark fit beside the same model written plainly in PyMC and run by nutpie.

    OPENBLAS_NUM_THREADS=1 .venv/bin/python perf/benchmarks.py [PROVIDERS ...]

Our time covers the fit and every summary. The peer's covers sampling alone: 4 chains of 1,000
draws on every core, without compiling the model or summarising the draws.
"""

import sys
from functools import partial

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
from scipy.special import expit
from scipy.stats import binom

from carebench.stats.benchmarks import Counts, integrate, summarise
from carebench.stats.benchmarks.likelihood import log_tail_difference
from carebench.stats.benchmarks.sampling import SampledPosterior
from timing import print_table, timed

SMALL, HUGE, MIXED = (10, 1_000), (10_000, 700_000), (10, 700_000)
# The limits of the denominators, and whether only whole percents are given.
CASES = [(SMALL, False), (HUGE, False), (MIXED, False), (SMALL, True), (HUGE, True)]


def simulate(size: int, limits: tuple[int, int], is_rounded: bool) -> np.ndarray:
    """Rows of the lowest and highest possible numerators, and of log-uniform denominators."""
    rng = np.random.default_rng(size)
    n = np.exp(rng.uniform(*np.log(limits), size)).astype(int)
    r = rng.binomial(n, expit(rng.normal(1, 0.7, size)))
    if not is_rounded:
        return np.array([r, r, n])
    percent = (200 * r + n) // (2 * n)
    return np.clip([-(n * (1 - 2 * percent) // 200), n * (2 * percent + 1) // 200, n], 0, n)


def ours(data: np.ndarray) -> object:
    counts = Counts.of(*data)
    return summarise(counts, integrate(counts))


def peer_model(low: np.ndarray, high: np.ndarray, n: np.ndarray) -> object:
    """The centred form, which suits data this informative, started at the empirical logits."""
    start = np.log((low + high + 1) / (2 * n - low - high + 1))
    with pm.Model() as model:
        mu, sigma = pm.Flat("mu"), pm.Uniform("sigma", 0, 100, initval=1)
        x = pm.Normal("logits", mu, sigma, shape=len(n), initval=start)
        if (low == high).all():
            pm.Binomial("r", n=n, logit_p=x, observed=low)
        elif n.max() <= 1_000:
            r = low[:, None] + np.arange((high - low).max() + 1)
            constants = np.where(r <= high[:, None], binom.logpmf(r, n[:, None], 0.5), -1e300)
            pm.Potential("r", pt.logsumexp(constants + r * x[:, None], axis=1) - n * pt.softplus(x))
        else:  # Thousands of numerators cannot be summed, so the peer borrows our formula.
            log_cdf = partial(pm.logcdf, pm.Normal.dist())
            pm.Potential("r", log_tail_difference(*np.array([low, high, n], float), x, pt, log_cdf))
    return nutpie.compile_pymc_model(model)


def compare(size: int, limits: tuple[int, int], is_rounded: bool) -> dict[str, object]:
    data = simulate(size, limits, is_rounded)
    our_seconds, exact = timed(partial(ours, data), repeats=10)
    run = partial(nutpie.sample, peer_model(*data), chains=4, draws=1000, seed=1)
    peer_seconds, trace = timed(partial(run, progress_bar=False, save_warmup=False), repeats=1)
    counts = Counts.of(*data)
    draws = expit(trace.posterior["logits"].values.reshape(-1, size))[:, counts.rows.argsort()]
    sampled = summarise(counts, SampledPosterior(draws, counts))
    return {
        "Providers": size,
        "Denominators": "{:,} to {:,}".format(*limits),
        "Given as": "whole percents" if is_rounded else "counts",
        "carebench (s)": our_seconds,
        "nutpie (s)": peer_seconds,
        "Times faster": round(peer_seconds / our_seconds),
        "PM gap": f"{abs(exact.pm(90) - sampled.pm(90)):.5f}",
        "HIST gap": f"{abs(exact.hist(90) - sampled.hist(90)):.5f}",
        "Largest gap in a mean": f"{np.abs(exact.mean - sampled.mean).max():.5f}",
    }


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [12, 300, 3000]
    print_table([compare(size, *case) for size in sizes for case in CASES])
