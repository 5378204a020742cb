"""Paddock's PM and HIST benchmarks for effects whose posteriors are independent normals.

Higher is better, as in `stats.benchmarks`, which defines both.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr
from scipy.stats import rankdata

from carebench.stats.arrays import Floats
from carebench.stats.hist_order import hist_order

_NODE_COUNT = 1024
_REACH = 5


@dataclass(frozen=True)
class NormalPosteriors:
    means: Floats
    sds: Floats

    def pm(self, percentile: float) -> float:
        return float(np.percentile(self.means, percentile))

    def hist(self, percentile: float) -> float | None:
        """U_k for the smallest (2k - 1) / 2K above the percentile, or None if there is none."""
        k = hist_order(percentile, len(self.means))
        return float(self._at_ranks(np.asarray(k))) if k <= len(self.means) else None

    def histogram_estimates(self) -> Floats:
        """U at the rank of each effect's expected rank. Tied effects share their mid-rank."""
        gaps = (self.means[:, None] - self.means) / np.hypot(self.sds[:, None], self.sds)
        return self._at_ranks(rankdata(ndtr(gaps).sum(axis=1).round(8)))

    def chances_of_reaching(self, level: float | Floats) -> Floats:
        """P(effect >= level), with the effects along the last axis."""
        return np.asarray(ndtr((self.means - level) / self.sds))

    def _at_ranks(self, ranks: Floats) -> Floats:
        """U_k: the (2k - 1) / 2K quantile of all the posteriors pooled."""
        return np.interp((ranks - 0.5) / len(self.means), *self._pooled_cdf)

    @cached_property
    def _pooled_cdf(self) -> tuple[Floats, Floats]:
        reach = _REACH * self.sds
        nodes = np.linspace((self.means - reach).min(), (self.means + reach).max(), _NODE_COUNT)
        return 1 - self.chances_of_reaching(nodes[:, None]).mean(axis=1), nodes
