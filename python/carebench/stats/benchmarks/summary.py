"""Provider estimates and the PM and HIST benchmarks, from any engine's posterior."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from carebench.stats.benchmarks.counts import Counts, Floats
from carebench.stats.benchmarks.posterior import Posterior

INTERVAL = np.array([0.025, 0.975])
# Expected ranks that agree to this many decimals are tied, so that float noise orders nobody.
RANK_DECIMALS = 8


@dataclass(frozen=True)
class Summary:
    """One value for each provider, in the order passed to `Counts.of`, and the histogram U_k."""

    mean: Floats
    lower: Floats
    upper: Floats
    expected_rank: Floats
    histogram_estimate: Floats
    histogram: Floats

    def pm(self, percentile: float) -> float:
        """That percentile of the posterior means (O'Brien, DeLong and Peterson 2008)."""
        return float(np.percentile(self.mean, percentile))

    def hist(self, percentile: float) -> float | None:
        """U_k for the smallest (2k - 1) / 2K above the percentile, or None if there is none."""
        size = len(self.histogram)
        k = math.floor(Fraction(str(percentile)) / 100 * size + Fraction(1, 2)) + 1
        return float(self.histogram[k - 1]) if k <= size else None


def summarise(counts: Counts, posterior: Posterior) -> Summary:
    """Means, 95% intervals, ranks and the triple-goal estimates of Shen and Louis (1998).

    U_k is the (2k - 1) / 2K quantile of the pooled posterior. A provider's histogram estimate is
    U at the rank of its expected rank; tied providers share their mid-rank.
    """
    size = len(counts.rows)
    lower, upper = posterior.quantiles(INTERVAL)[:, counts.rows]
    expected_rank = posterior.expected_ranks().round(RANK_DECIMALS)[counts.rows]
    _, tie, tied = np.unique(-expected_rank, return_inverse=True, return_counts=True)
    twice_mid_rank = (2 * np.cumsum(tied) - tied + 1)[tie]
    # U_1, U_1.5, U_2, ..., so that a provider at the benchmark's rank gets the very same number.
    half_steps = posterior.pooled_quantiles(np.arange(1, 2 * size) / (2 * size))
    return Summary(
        mean=posterior.means()[counts.rows],
        lower=lower,
        upper=upper,
        expected_rank=expected_rank,
        histogram_estimate=half_steps[twice_mid_rank - 2],
        histogram=half_steps[::2],
    )
