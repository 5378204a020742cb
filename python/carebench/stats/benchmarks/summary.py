"""Provider estimates and the PM and HIST benchmarks, from any engine's posterior."""

import math
from dataclasses import dataclass

import numpy as np

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.posterior import Posterior
from carebench.stats.hist_order import hist_order

# Expected ranks that agree to this many decimals are tied, so that float noise orders nobody.
RANK_DECIMALS = 8
RELIABLE = 0.7


@dataclass(frozen=True)
class Summary:
    """One value for each provider, in the order passed to `Counts.of`, and the histogram U_k."""

    mean: Floats
    sd: Floats
    lower: Floats
    upper: Floats
    expected_rank: Floats
    rank_lower: Floats
    rank_upper: Floats
    histogram_estimate: Floats
    reliability: Floats
    histogram: Floats
    reliable_denominator: int | None

    def pm(self, percentile: float) -> float:
        """That percentile of the posterior means (O'Brien, DeLong and Peterson 2008)."""
        return float(np.percentile(self.mean, percentile))

    def hist(self, percentile: float) -> float | None:
        """U_k for the smallest (2k - 1) / 2K above the percentile, or None if there is none."""
        k = self.hist_order(percentile)
        return float(self.histogram[k - 1]) if k <= len(self.histogram) else None

    def hist_order(self, percentile: float) -> int:
        return hist_order(percentile, len(self.histogram))


def summarise(counts: Counts, posterior: Posterior) -> Summary:
    """Means, 95% intervals, ranks and the triple-goal estimates of Shen and Louis (1998).

    U_k is the (2k - 1) / 2K quantile of the pooled posterior. A provider's histogram estimate is
    U at the rank of its expected rank; tied providers share their mid-rank.
    """
    size = len(counts.rows)
    lower, upper = posterior.intervals()[:, counts.rows]
    expected_rank = posterior.expected_ranks().round(RANK_DECIMALS)[counts.rows]
    _, tie, tied = np.unique(-expected_rank, return_inverse=True, return_counts=True)
    twice_mid_rank = (2 * np.cumsum(tied) - tied + 1)[tie]
    # U_1, U_1.5, U_2, ..., so that a provider at the benchmark's rank gets the very same number.
    half_steps = posterior.pooled_quantiles(np.arange(1, 2 * size) / (2 * size))
    mean, sd = posterior.means(), posterior.sds()
    rank_lower, rank_upper = posterior.rank_intervals()[:, counts.rows]
    reliability, reliable_denominator = _reliability(counts, mean, sd)
    return Summary(
        mean=mean[counts.rows],
        sd=sd[counts.rows],
        lower=lower,
        upper=upper,
        expected_rank=expected_rank,
        rank_lower=rank_lower,
        rank_upper=rank_upper,
        histogram_estimate=half_steps[twice_mid_rank - 2],
        reliability=reliability[counts.rows],
        histogram=half_steps[::2],
        reliable_denominator=reliable_denominator,
    )


def _reliability(counts: Counts, mean: Floats, sd: Floats) -> tuple[Floats, int | None]:
    """Var(θ) over the variance of a reported rate, and the n at which that reaches RELIABLE.

    Chance adds E[θ(1 - θ)] / n to the variance. Rounding adds a twelfth of its step squared, once
    n is large enough for it to hide the numerator.
    """
    shares = counts.copies / len(counts.rows)
    centre = shares @ mean
    signal = shares @ (sd**2 + (mean - centre) ** 2)
    chance, step = centre * (1 - centre) - signal, counts.rounding_step
    reliability = signal / (signal + chance / counts.n + (counts.n * step > 1) * step**2 / 12)
    allowed = signal * (1 - RELIABLE) / RELIABLE
    if chance / allowed * step > 1:
        allowed -= step**2 / 12
    return reliability, math.ceil(chance / allowed) if allowed > 0 else None
