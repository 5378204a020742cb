"""The posterior by numerical integration, with no sampling error.

Given (mu, sigma) the providers are independent, and each has the marginal likelihood

    m[i, h] = sum over x of likelihood[i, x] * prior[x, h]

for every node h of a grid over (mu, sigma). That is a matrix product, and so is every summary. A
provider's posterior is negligible on most of the logit grid, so the likelihood is held in blocks.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from carebench.stats.arrays import Floats, Indices
from carebench.stats.benchmarks import cumulative
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.hyper_grid import DROP, LIMITS, HyperGrid, normalised
from carebench.stats.benchmarks.likelihood import log_likelihood
from carebench.stats.benchmarks.logit_grid import LogitGrid, supports
from carebench.stats.benchmarks.posterior import INTERVAL, NotConverged
from carebench.stats.benchmarks.tally import Tally

# Nodes on each axis of (mu, sigma) in successive passes. Nearly every fit ends by the third.
GRID_SIZES = (13, 13, 13, 17, 21, 27, 33, 41, 51, 63, 63, 63)
# Fewer providers than this leave a skewed posterior, and start from a finer grid.
MANY_PROVIDERS = 200
FEW_PROVIDERS_SIZE = 15
BLOCK_ROWS = 64
# Nodes of (mu, sigma) with less posterior mass than this are left out of the summaries.
NEGLIGIBLE_MASS = 1e-6
# Scaled likelihoods and priors stop here, which keeps 1 / m within floating point.
LOG_FLOOR = -650.0


def integrate(counts: Counts) -> GridPosterior:
    """Move and refine the grids until they hold and resolve the whole posterior."""
    smallest = FEW_PROVIDERS_SIZE if len(counts.rows) < MANY_PROVIDERS else 0
    first_size, *sizes = (max(size, smallest) for size in GRID_SIZES)
    hyper = HyperGrid.guess(counts, first_size)
    for size in sizes:
        posterior = GridPosterior(counts, hyper)
        checks = posterior.diagnostics
        if all(checks[name] < limit for name, limit in LIMITS.items()):
            return posterior
        hyper = hyper.moved(posterior.log_masses, size)
    raise NotConverged(checks)


@dataclass(frozen=True)
class _Block:
    """Observations whose posteriors lie on the same stretch of the logit grid."""

    rows: Indices
    nodes: slice
    likelihood: Floats
    marginals: Floats


class GridPosterior:
    """A `Posterior` on one pair of grids."""

    def __init__(self, counts: Counts, hyper: HyperGrid) -> None:
        self._counts = counts
        starts, ends = supports(counts, hyper)
        self._grid = grid = LogitGrid.covering(starts.min(), ends.max(), counts, hyper)

        # The largest prior at each x moves into the likelihood, so that outliers do not underflow.
        mu, sigma = hyper.mu.ravel(), hyper.sigma.repeat(hyper.mu.shape[1])
        self._mu, self._sigma = mu, sigma
        self._prior = np.square(grid.x[:, None] - mu)
        self._prior *= -0.5 / sigma**2
        self._prior -= np.log(sigma)
        envelope = _exponentiate_rows(self._prior) + np.log(grid.widths)

        self._blocks = []
        log_marginals, is_floored = np.zeros(len(mu)), np.zeros(len(mu), dtype=bool)
        for rows, nodes in _partition(grid.x.searchsorted(starts), grid.x.searchsorted(ends)):
            low, high, n = counts.low[rows], counts.high[rows], counts.n[rows]
            likelihood = log_likelihood(low, high, n, grid.x[nodes])
            likelihood += envelope[nodes]
            _exponentiate_rows(likelihood)
            marginals = likelihood @ self._prior[nodes]
            log_marginals += counts.copies[rows] @ np.log(marginals)
            is_floored |= marginals.min(axis=0) < np.exp(LOG_FLOOR + DROP)
            self._blocks.append(_Block(rows, nodes, likelihood, marginals))

        # The floor flatters a node that cannot explain an outlier, so it must not draw the grid.
        ceiling = log_marginals[~is_floored].max(initial=log_marginals.min()) - 2 * DROP
        np.minimum(log_marginals, ceiling, out=log_marginals, where=is_floored)
        self.log_masses = log_marginals.reshape(hyper.size, -1) + hyper.log_areas
        self._weights = normalised(self.log_masses).ravel()
        self.parameters = {"mu": float(self._weights @ mu), "sigma": float(self._weights @ sigma)}
        self.diagnostics = hyper.check(self.log_masses) | {
            "hyper_nodes": len(mu),
            "logit_nodes": len(grid.x),
        }

    def slopes(self) -> Floats:
        return np.empty((0, 3))

    def means(self) -> Floats:
        return self._moments[0]

    def sds(self) -> Floats:
        return self._moments[1]

    def intervals(self) -> Floats:
        return self._grid.rates_at(self._interval_positions)

    def probabilities_above(self, rates: Floats) -> Floats:
        below = cumulative.shares_below(len(self._grid.x), self._grid.positions_of(rates))
        return (1 - self._expectations(below).T).clip(0, 1)

    def pooled_quantiles(self, levels: Floats) -> Floats:
        totals = self._pooled_totals
        below = totals.searchsorted(levels) - 1
        neighbours = cumulative.neighbourhoods(totals[None], np.zeros_like(below), below)
        return self._grid.rates_at(below + cumulative.crossings(neighbours, levels))

    def expected_ranks(self) -> Floats:
        return self._expected_ranks

    def rank_intervals(self) -> Floats:
        return self._tally.rank_intervals(self._expected_ranks, self._interval_positions)

    def order_intervals(self, orders: list[int]) -> Floats:
        levels = np.concatenate([self._tally.order_levels(k) for k in orders])
        return self.pooled_quantiles(levels.clip(1e-6, 1 - 1e-6)).reshape(-1, 2)

    def new_logits(self, random: np.random.Generator, count: int) -> Floats:
        nodes = self._weights.cumsum().searchsorted((np.arange(count)[:, None] + 0.5) / count)
        deviates = random.standard_normal((count, len(self._counts.rows)))
        return self._mu[nodes] + self._sigma[nodes] * deviates

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        rates = expit(self._grid.x)
        first, second = self._expectations(np.column_stack([rates, rates**2])).T
        return first, np.sqrt(np.maximum(second - first**2, 0))

    @cached_property
    def _interval_positions(self) -> Floats:
        nodes, neighbours = [], []
        for block, totals in zip(self._blocks, self._totals, strict=True):
            below = (totals >= INTERVAL[:, None, None]).argmax(axis=2).T - 1
            nodes.append(block.nodes.start + below)
            neighbours.append(
                cumulative.neighbourhoods(totals, np.arange(len(totals))[:, None], below)
            )
        return (self._by_row(nodes) + cumulative.crossings(self._by_row(neighbours), INTERVAL)).T

    @cached_property
    def _pooled_totals(self) -> Floats:
        weights, _, _ = self._kept
        pooled = self._pooled_masses @ weights
        totals: Floats = pooled.cumsum() / pooled.sum()
        return totals

    @cached_property
    def _pooled_masses(self) -> Floats:
        """The expected number of providers at each logit, given each (mu, sigma)."""
        _, prior, inverse_marginals = self._kept
        pooled = np.zeros_like(prior)
        for block, inverse in zip(self._blocks, inverse_marginals, strict=True):
            copies = self._counts.copies[block.rows, None]
            pooled[block.nodes] += block.likelihood.T @ (copies * inverse)
        return pooled * prior

    @cached_property
    def _tally(self) -> Tally:
        variances, skews = np.zeros((2, len(self._grid.x)))
        for block, masses, totals in zip(self._blocks, self._masses, self._totals, strict=True):
            below = totals - masses / 2
            terms = below * (1 - below)
            variances[block.nodes] += self._counts.copies[block.rows] @ terms
            terms *= below
            skews[block.nodes] += self._counts.copies[block.rows] @ terms
        means = cumulative.cdf_at_nodes(self._pooled_masses)
        return Tally(len(self._counts.rows), self._kept[0], means, variances, skews)

    @cached_property
    def _expected_ranks(self) -> Floats:
        """Providers are compared at each (mu, sigma), where they are independent."""
        weights, prior, inverse_marginals = self._kept
        beaten = self._tally.means * prior
        pairs = zip(self._blocks, inverse_marginals, strict=True)
        wins = [(b.likelihood @ beaten[b.nodes] * inverse) @ weights for b, inverse in pairs]
        # Each provider was also compared with itself, and won half the time.
        return len(self._counts.rows) + 0.5 - self._by_row(wins)

    @cached_property
    def _kept(self) -> tuple[Floats, Floats, list[Floats]]:
        """The weights, priors and each block's 1 / m at the nodes of (mu, sigma) that matter."""
        kept = np.flatnonzero(self._weights > NEGLIGIBLE_MASS)
        weights = self._weights[kept] / self._weights[kept].sum()
        inverse_marginals = [1 / block.marginals.take(kept, axis=1) for block in self._blocks]
        return weights, self._prior.take(kept, axis=1), inverse_marginals

    @cached_property
    def _masses(self) -> list[Floats]:
        """Each block's marginal posterior masses on its nodes."""
        weights, prior, inverse_marginals = self._kept
        weighted = prior * weights
        return [
            inverse @ weighted[block.nodes].T * block.likelihood
            for block, inverse in zip(self._blocks, inverse_marginals, strict=True)
        ]

    @cached_property
    def _totals(self) -> list[Floats]:
        return [masses.cumsum(axis=1) for masses in self._masses]

    def _expectations(self, functions: Floats) -> Floats:
        """Each row's posterior means of functions that are given as columns over the nodes."""
        pairs = zip(self._blocks, self._masses, strict=True)
        return self._by_row([masses @ functions[block.nodes] for block, masses in pairs])

    def _by_row(self, parts: list[Floats]) -> Floats:
        stacked = np.concatenate(parts)
        result = np.empty_like(stacked)
        result[np.concatenate([block.rows for block in self._blocks])] = stacked
        return result


def _exponentiate_rows(logs: Floats) -> Floats:
    """Exponentiate in place, with each row scaled to a maximum of 1. Returns the log scales."""
    largest: Floats = logs.max(axis=1)
    logs -= largest[:, None]
    np.exp(np.maximum(logs, LOG_FLOOR, out=logs), out=logs)
    return largest


def _partition(starts: Indices, ends: Indices) -> list[tuple[Indices, slice]]:
    """Group observations whose stretches of nodes have like lengths and places."""
    lengths = np.log2(np.maximum(ends - starts, 64)).astype(int)
    blocks = []
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        alike = alike[np.argsort(starts[alike] + ends[alike], kind="stable")]
        blocks += np.array_split(alike, -(-len(alike) // BLOCK_ROWS))
    return [(rows, slice(starts[rows].min(), ends[rows].max() + 1)) for rows in blocks]
