"""Does the model fit? The data beside populations that the fitted model generates.

Each replicate draws new true rates as well as new patients (a mixed predictive check; Gelman, Meng
and Stern 1996). Reusing the fitted rates would reproduce the data whatever their distribution.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, expit, stdtr, stdtrit

from carebench.stats.arrays import Floats, Mask
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.posterior import Posterior

SEED = 1996
# Every statistic is close to normal, so a t test against few replicates resolves small p-values.
REPLICATES = 50
# More providers than this give power to spare, and make replicates a large part of a fit's cost.
MANY_PROVIDERS, FEWER_REPLICATES = 2_000, 20
FAILING_P = 0.005
NAMES = ("spread", "skew", "tails", "volume", "none_succeed", "all_succeed")
IS_COUNT = np.array([name.endswith("succeed") for name in NAMES])
# At most this share of well-behaved populations has a provider that is called implausible.
IMPLAUSIBLE_P = 0.05


@dataclass(frozen=True)
class Check:
    """The check fails when `observed` is outside `lower` to `upper`, that is, when |t| is large."""

    observed: float
    expected: float
    lower: float
    upper: float
    t: float
    p_value: float

    @property
    def is_failed(self) -> bool:
        return self.p_value < FAILING_P


def check(counts: Counts, posterior: Posterior) -> dict[str, Check]:
    random = np.random.default_rng(SEED)
    n = counts.n.repeat(counts.copies)
    count = REPLICATES if len(n) <= MANY_PROVIDERS else FEWER_REPLICATES
    successes = np.empty((1 + count, len(n)))
    successes[0] = ((counts.low + counts.high) / 2).repeat(counts.copies)
    successes[1:] = random.binomial(n.astype(int), expit(posterior.new_logits(random, count)))
    statistics = _statistics(successes, n, counts.rounding_step)

    observed, expected = statistics[0], statistics[1:].mean(axis=0)
    # Counts get a continuity correction, and extra variance for their skew when they are near 0.
    slack = IS_COUNT / 2
    sds = np.sqrt(statistics[1:].var(axis=0, ddof=1) * (1 + 1 / count) + slack + 1e-24)
    gaps = observed - expected
    t = (gaps - gaps.clip(-slack, slack)) / sds
    margins = stdtrit(count - 1, 1 - FAILING_P / 2) * sds + slack
    ranges = np.array([observed, expected, expected - margins, expected + margins])
    ranges[:, IS_COUNT] = ranges[:, IS_COUNT].clip(0, len(n)) / len(n)
    rows = np.array([*ranges, t, 2 * stdtr(count - 1, -np.abs(t))]).T.tolist()
    return {name: Check(*row) for name, row in zip(NAMES, rows, strict=True)}


def _statistics(successes: Floats, n: Floats, step: float) -> Floats:
    """One column for each of NAMES, from data that are all rounded as the reported ones were."""
    rates = successes / n
    if step:
        rates = np.where(n * step >= 1, np.rint(rates / step) * step, rates)
    none, every = (rates == 0).sum(axis=1), (rates > 1 - 1e-12).sum(axis=1)
    padding = np.maximum(0.5 / n, step / 4)
    residuals = np.log((rates + padding) / (1 - rates + padding))
    residuals -= residuals.mean(axis=0)
    residuals /= np.sqrt(np.square(residuals).mean(axis=0) + 1e-12)

    sizes = np.log(n / n[0])
    sizes -= sizes.mean()
    lengths = np.sqrt(len(n) * (sizes @ sizes) * residuals.var(axis=1))
    volume = residuals @ sizes / np.maximum(lengths, 1e-12)
    residuals.sort()
    scale, third, fourth = _l_moment_weights(len(n)) @ residuals.T
    scale += 1e-12
    return np.array([rates.std(axis=1), third / scale, fourth / scale, volume, none, every]).T


def _l_moment_weights(size: int) -> Floats:
    """What turns sorted values into their second to fourth L-moments (Hosking 1990)."""
    drops = np.arange(3)[:, None]
    products = np.cumprod((np.arange(size) - drops) / (size - 1 - drops), axis=0)
    legendre = np.array([[2, 0, 0], [-6, 6, 0], [12, -30, 20]])
    weights: Floats = (legendre @ products + [[-1], [1], [-1]]) / size
    return weights


def distribution_to_try(checks: dict[str, Check], current: str, mu: float) -> str:
    """The distribution whose shape is nearest to the misfit. It is `current` if there is none."""
    if not any(found.is_failed for name, found in checks.items() if name != "volume"):
        return current
    skew, tails = checks["skew"].t, checks["tails"].t
    if current == "normal" and tails > abs(skew):
        return "student_t"
    # On the logit scale, a Beta's long tail points to the nearer of 0% and 100%.
    if current == "normal" and skew * np.sign(mu) > abs(tails):
        return "beta"
    return "mixture"


def implausible(counts: Counts) -> Mask:
    """Which rows report 0% or 100%, though no rate in the range of the others could give that.

    A few such rows widen any fitted model until they look ordinary. So the range comes from the
    quartiles of the empirical logits, as a t with the degrees of freedom that quartiles are worth.
    """
    is_none: Mask = counts.low == 0
    is_all: Mask = counts.high == counts.n
    if not (is_none.any() or is_all.any()):
        return is_none
    size = len(counts.rows)
    logits, variances = counts.normal_approximation()
    quartiles = [size // 4, size // 2, size - 1 - size // 4]
    first, median, third = np.sort(logits[counts.rows])[quartiles]
    noise = np.sort(variances[counts.rows])[size // 2] ** 0.5
    spread = max((median - first) / 0.6745, (third - median) / 0.6745, noise)
    tail = IMPLAUSIBLE_P / size / 2
    reach = spread * stdtrit(size / 3, tail)
    n, allowed = counts.n.astype(int), counts.high - counts.low
    for is_edge, centre in ((is_none, median), (is_all, -median)):
        is_edge[is_edge] = bdtr(allowed[is_edge], n[is_edge], expit(centre + reach)) < tail
    return is_none | is_all
