"""The posterior by sampling, with PyMC and nutpie."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.distributions import DISTRIBUTIONS, Distribution, Draws
from carebench.stats.benchmarks.posterior import INTERVAL, NotConverged
from carebench.stats.benchmarks.pymc_model import compiled_model

CHAINS = 4
SEED = 2014
# A fit that fails the checks is run again, longer and with smaller steps.
ATTEMPTS = (
    {"tune": 500, "draws": 1000, "target_accept": 0.85},
    {"tune": 1500, "draws": 3000, "target_accept": 0.98},
    # A provider that could belong to either part of a mixture seldom crosses between them.
    {"tune": 1500, "draws": 9000, "target_accept": 0.98},
)
MAX_R_HAT = 1.02
MIN_ESS = 400
MAX_DIVERGENCE_RATE = 0.001


def sample(counts: Counts, distribution: str = "normal") -> SampledPosterior:
    """Sample until the diagnostics pass. The same counts always give the same draws."""
    model = compiled_model(counts, distribution)
    for options in ATTEMPTS:
        posterior = _run(model, counts, DISTRIBUTIONS[distribution], options)
        checks = posterior.diagnostics
        if (
            checks["r_hat"] <= MAX_R_HAT
            and checks["ess"] >= MIN_ESS
            and checks["divergences"] <= MAX_DIVERGENCE_RATE * checks["draws"]
        ):
            return posterior
    raise NotConverged(checks)


def _run(
    model: Any, counts: Counts, family: Distribution, options: dict[str, float]
) -> SampledPosterior:
    import nutpie
    from arviz_stats.base import array_stats

    trace = nutpie.sample(
        model, chains=CHAINS, cores=1, seed=SEED, progress_bar=False, save_warmup=False, **options
    )
    scalars, slopes, logits = (
        trace.posterior[name].values for name in ("scalars", "slopes", "logits")
    )
    given = dict(zip(family.scalar_names, np.moveaxis(scalars, -1, 0), strict=True))
    reported = np.dstack([*family.moments(given).values(), slopes, logits])
    every = np.moveaxis(reported, -1, 0)
    given = {name: draws.reshape(-1, 1) for name, draws in given.items()}
    return SampledPosterior(
        rates=expit(logits.reshape(-1, len(counts.rows))),
        counts=counts,
        family=family,
        given=given | {"slopes": np.concatenate(slopes)},
        diagnostics={
            "draws": CHAINS * options["draws"],
            "r_hat": float(array_stats.rhat(every).max()),
            "ess": float(array_stats.ess(every).min()),
            "divergences": int(trace.sample_stats["diverging"].sum()),
        },
    )


@dataclass(frozen=True)
class SampledPosterior:
    """A `Posterior` from joint draws of the rates, one column a provider, sorted as `counts` is.

    Providers with the same data pool their draws, and so get the same results. `given` has the
    draws of the second stage's parameters, one a row.
    """

    rates: Floats
    counts: Counts
    family: Distribution = DISTRIBUTIONS["normal"]
    given: Draws = field(default_factory=dict)
    diagnostics: dict[str, float] = field(default_factory=dict)

    @property
    def parameters(self) -> dict[str, float]:
        return {
            name: float(draws.mean()) for name, draws in self.family.moments(self.given).items()
        }

    def slopes(self) -> Floats:
        draws = self.given["slopes"] / self.counts.design()[1]
        return np.array([[column.mean(), *np.quantile(column, INTERVAL)] for column in draws.T])

    def means(self) -> Floats:
        return np.array([draws.mean() for draws in self._by_row(self.rates)])

    def sds(self) -> Floats:
        return np.array([draws.std() for draws in self._by_row(self.rates)])

    def intervals(self) -> Floats:
        return np.array([np.quantile(draws, INTERVAL) for draws in self._by_row(self.rates)]).T

    def probabilities_above(self, rates: Floats) -> Floats:
        shares = np.array([(self.rates >= rate).mean(axis=0) for rate in rates])
        return np.array([alike.mean(axis=1) for alike in self._by_row(shares)]).T

    def pooled_quantiles(self, levels: Floats) -> Floats:
        pooled = np.sort(self.rates, axis=None)
        return pooled.take((levels * len(pooled)).astype(np.intp))

    def expected_ranks(self) -> Floats:
        return np.array([draws.mean() for draws in self._by_row(self._ranks)])

    def rank_intervals(self) -> Floats:
        by_row = self._by_row(self._ranks)
        return np.array([np.quantile(draws, INTERVAL, method="inverted_cdf") for draws in by_row]).T

    def order_intervals(self, orders: list[int]) -> Floats:
        ordered = np.sort(self.rates)
        return np.array([np.quantile(ordered[:, k - 1], INTERVAL) for k in orders])

    def new_logits(self, random: np.random.Generator, count: int) -> Floats:
        chosen = np.arange(count) * len(self.rates) // count
        given = {name: draws[chosen] for name, draws in self.given.items()}
        z = self.family.draw(random, given, (count, len(self.counts.rows)))
        return given["mu"] + given["slopes"] @ self.counts.design()[0].T + given["sigma"] * z

    @cached_property
    def _ranks(self) -> Floats:
        return (-self.rates).argsort(axis=1).argsort(axis=1).astype(np.float64) + 1

    def _by_row(self, draws: Floats) -> list[Floats]:
        return np.split(draws, self.counts.copies.cumsum()[:-1], axis=1)
