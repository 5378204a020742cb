"""Provider estimates and the PM and HIST benchmarks, from any engine's posterior."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from carebench.stats.benchmarks.counts import Counts, Floats
from carebench.stats.benchmarks.posterior import Posterior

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
    reliable_denominator: int

    def pm(self, percentile: float) -> float:
        """That percentile of the posterior means (O'Brien, DeLong and Peterson 2008)."""
        return float(np.percentile(self.mean, percentile))

    def hist(self, percentile: float) -> float | None:
        """U_k for the smallest (2k - 1) / 2K above the percentile, or None if there is none."""
        k = self.hist_order(percentile)
        return float(self.histogram[k - 1]) if k <= len(self.histogram) else None

    def hist_order(self, percentile: float) -> int:
        share = Fraction(str(percentile)) / 100
        return math.floor(share * len(self.histogram) + Fraction(1, 2)) + 1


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
    noise = _noise_to_signal(counts, mean, sd)
    return Summary(
        mean=mean[counts.rows],
        sd=sd[counts.rows],
        lower=lower,
        upper=upper,
        expected_rank=expected_rank,
        rank_lower=rank_lower,
        rank_upper=rank_upper,
        histogram_estimate=half_steps[twice_mid_rank - 2],
        reliability=(counts.n / (counts.n + noise))[counts.rows],
        histogram=half_steps[::2],
        reliable_denominator=math.ceil(noise * RELIABLE / (1 - RELIABLE)),
    )


def _noise_to_signal(counts: Counts, mean: Floats, sd: Floats) -> float:
    """E[θ(1 - θ)] / Var(θ) across providers. At this n, half a raw rate's variance is chance."""
    shares = counts.copies / len(counts.rows)
    centre = shares @ mean
    signal = shares @ (sd**2 + (mean - centre) ** 2)
    return float(centre * (1 - centre) / signal - 1)
