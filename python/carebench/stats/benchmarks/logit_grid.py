"""A quadrature grid over x = logit θ, shared by all providers.

Nodes are evenly spaced in a smooth function t(x), so sums over them converge exponentially. Its
slope, the density of nodes, is high wherever some posterior can be narrow.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.hyper_grid import DROP, HyperGrid

# The widest spacing of nodes, in SDs of the narrowest posterior that can lie there.
STEP = 0.7
# A patch of nodes for one very large provider stays dense for this many SDs...
PATCH_REACH = 6.0
# ...and adds about this much to the range of t.
PATCH_COST = 70.0


@dataclass(frozen=True)
class LogitGrid:
    """The nodes, and the width dx/dt that each stands for."""

    x: Floats
    widths: Floats

    @classmethod
    def covering(cls, start: float, end: float, counts: Counts, hyper: HyperGrid) -> Self:
        stretch = _Stretch.needed(counts, hyper)
        table = stretch.rough_nodes(start, end)
        table_t = stretch.t(table)
        t = np.arange(table_t[0], table_t[-1] + 1)
        x = np.interp(t, table_t, table)
        for _ in range(3):
            x -= (stretch.t(x) - t) / stretch.slope(x)
        return cls(x, 1 / stretch.slope(x))

    def rates_at(self, positions: Floats) -> Floats:
        """θ at fractional node numbers, by quadratic interpolation of x."""
        node = np.clip(positions.astype(int), 0, len(self.x) - 2)
        part = positions - node
        bend = (1 - part) * np.diff(self.widths)[node] / 2
        x: Floats = self.x[node] + part * (np.diff(self.x)[node] - bend)
        return expit(x)

    def positions_of(self, rates: Floats) -> Floats:
        """The inverse of `rates_at`."""
        x = logit(rates).clip(self.x[0], self.x[-1])
        node = np.minimum(self.x.searchsorted(x, "right") - 1, len(self.x) - 2)
        rise, bend = x - self.x[node], (self.widths[node + 1] - self.widths[node]) / 2
        slope = self.x[node + 1] - self.x[node] - bend
        positions: Floats = node + 2 * rise / (slope + np.sqrt(slope**2 + 4 * bend * rise))
        return positions


def supports(counts: Counts, hyper: HyperGrid) -> tuple[Floats, Floats]:
    """Limits of x that hold each posterior at every (mu, sigma) of the grid."""
    mu, sigma = hyper.mu, hyper.sigma
    start = _lower_limits(counts.low, counts.n, mu.min(), sigma)
    end = -_lower_limits(counts.n - counts.high, counts.n, -mu.max(), sigma)
    return start, end


def _lower_limits(r: Floats, n: Floats, mu: float, sigma: Floats) -> Floats:
    """The tighter of two bounds on a log-concave posterior.

    Its mode lies between the prior's and the likelihood's, and it is no wider than the prior. It
    has also vanished where the likelihood has fallen by DROP more than the prior can rise.
    """
    k = np.clip(r, 0.5, n - 0.5)
    peak = np.log(k / (n - k))
    by_prior = np.minimum(peak, mu) - (np.sqrt(2 * DROP) + 1) * sigma.max()
    fall = DROP + (np.maximum(peak - mu, 0) / sigma.min()) ** 2 / 2
    target = k * peak - n * np.logaddexp(0, peak) - fall
    x = peak - np.sqrt(2 * fall * n / (k * (n - k)))
    for _ in range(2):  # Newton's steps on a concave function err on the wide side.
        x -= (k * x - n * np.logaddexp(0, x) - target) / (k - n * expit(x))
    limits: Floats = np.where(r > 0, np.maximum(x, by_prior), by_prior)
    return limits


@dataclass(frozen=True)
class _Stretch:
    """STEP * t(x) = 2 sqrt(n) arcsin(sqrt(θ)) + sum of reach * arcsinh((x - centre) / (reach * sd))

    The first term resolves every binomial likelihood up to `n`. Each of the others is a patch that
    resolves a feature of width `sd` near `centre`, and thins out beyond `reach` such widths.
    """

    n: float
    centres: Floats
    sds: Floats
    reaches: Floats

    @classmethod
    def needed(cls, counts: Counts, hyper: HyperGrid) -> Self:
        """Patches for the narrowest prior, the logistic curve, and providers of outlying size."""
        edges = np.where(counts.high > counts.low, 2, 1)
        larger_edges = edges.sum() - np.cumsum(edges)
        largest = int(np.argmin(np.pi * np.sqrt(counts.n) + PATCH_COST * larger_edges))
        sigma = hyper.sigma[0, 0]
        prior_reach = PATCH_REACH + hyper.mu_radii[0] / sigma / 2
        patches = {(hyper.mu_centres[0], sigma, prior_reach), (0.0, 1.0, PATCH_REACH)}
        for r in (counts.low, counts.high):
            centres, variances = counts.logits(r)[largest + 1 :], counts.variances(r)[largest + 1 :]
            patches |= {(c, v**0.5, PATCH_REACH) for c, v in zip(centres, variances, strict=True)}
        return cls(counts.n[largest], *np.array(sorted(patches)).T)

    def t(self, x: Floats) -> Floats:
        angle = np.arctan2(np.sqrt(expit(x)), np.sqrt(expit(-x)))
        patches = np.arcsinh(self._distances(x)) @ self.reaches
        result: Floats = (2 * np.sqrt(self.n) * angle + patches) / STEP
        return result

    def slope(self, x: Floats) -> Floats:
        patches = (1 + self._distances(x) ** 2) ** -0.5 @ (1 / self.sds)
        result: Floats = (np.sqrt(self.n * expit(x) * expit(-x)) + patches) / STEP
        return result

    def rough_nodes(self, start: float, end: float) -> Floats:
        """Points between which t is close to linear, for Newton's method to start from."""
        radii = self.sds * self.reaches
        first, last = np.arcsinh(self._distances(np.array([start, end])))
        return np.unique(self.centres + radii * np.sinh(np.linspace(first, last, 100)))

    def _distances(self, x: Floats) -> Floats:
        return (x[:, None] - self.centres) / (self.sds * self.reaches)
