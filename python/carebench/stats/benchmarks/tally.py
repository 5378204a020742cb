"""Intervals for ranks and order statistics, from the number of providers below each logit.

Given (mu, sigma) that number is a sum of independent Bernoulli trials. It is taken to be a shifted
binomial with the same first three moments, which is exact both when the providers are all alike
and when one provider decides.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, ndtri

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.posterior import INTERVAL

# Equally likely values of (mu, sigma) that stand for the whole grid.
STRATA = (np.arange(40) + 0.5) / 40
# An order statistic's CDF is found at these steps, which span at least 3 SDs on each side.
STEPS = np.arange(-12, 13)
TINY = 1e-9


@dataclass(frozen=True)
class Tally:
    """`means[x, h]` providers are expected below node x at the (mu, sigma) with `weights[h]`.

    With F a provider's marginal CDF, `variances` is the sum of F(1 - F) and `skews` of F²(1 - F).
    """

    size: int
    weights: Floats
    means: Floats
    variances: Floats
    skews: Floats

    @cached_property
    def _mean(self) -> Floats:
        # Unrounded, a step of 1e-314 in the tail gives `np.interp` an infinite slope.
        return np.maximum.accumulate(self.means @ self.weights).round(12)

    @cached_property
    def _between(self) -> Floats:
        """The variance that the uncertainty in (mu, sigma) adds."""
        return np.square(self.means - self._mean[:, None]) @ self.weights

    def order_levels(self, k: int) -> Floats:
        """The ends of the interval of the kth smallest rate, as levels of the pooled posterior."""
        nodes = np.arange(len(self._mean))
        middle = min(self._mean.searchsorted(k - 0.5), nodes[-1])
        order = self.means[middle].argsort()
        strata = order[self.weights[order].cumsum().searchsorted(STRATA)]
        # Whole numbers are among the counts: the CDF has corners there if providers are far apart.
        sd = np.sqrt((self.variances + self._between).max() + 0.25)
        counts = np.clip(k + STEPS * 2 ** np.ceil(np.log2(sd / 4)), 0, self.size)
        positions = np.interp(counts, self._mean, nodes)
        below = np.minimum(positions.astype(int), nodes[-2])
        part = (positions - below)[:, None]
        table = np.column_stack([self.means[:, strata], self.variances, self.skews, self._between])
        found = table[below] * (1 - part) + table[below + 1] * part
        means, (variance, skew, between) = found[:, :-3], found[:, -3:].T[..., None]

        shape = np.maximum(means * (self.size - means), TINY)
        within = np.maximum(variance - between / self.size, 0) * shape / shape.mean(axis=1)[:, None]
        chance = np.clip(skew / np.maximum(variance, TINY), 1e-4, 1 - 1e-4)
        needed = k - means + within / (1 - chance)
        spare = means - k + 1 + within / chance
        cdf = betainc(np.maximum(needed, TINY), np.maximum(spare, TINY), chance).mean(axis=1)
        levels: Floats = np.interp(INTERVAL, np.maximum.accumulate(cdf), counts) / self.size
        return levels

    def rank_intervals(self, expected_ranks: Floats, positions: Floats) -> Floats:
        """The best and worst ranks, from the `positions` on the grid of each rate's interval.

        The doubt about a provider's own rate and the doubt about the others' add in quadrature.
        """
        nodes, levels = np.arange(len(self._mean)), INTERVAL[:, None]
        ranks = self.size - np.interp(positions, nodes, self._mean) + levels
        variances = np.interp(positions, nodes, self.variances + self._between)
        others = np.maximum(variances - levels * (1 - levels), 0)
        worse, better = np.sqrt((ranks - expected_ranks) ** 2 + ndtri(levels) ** 2 * others)
        ends: Floats = np.array([expected_ranks - better, expected_ranks + worse]).round()
        return ends.clip(1, self.size)
