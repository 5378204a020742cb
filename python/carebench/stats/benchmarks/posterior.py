"""What every engine hands to the summary."""

from typing import Protocol

import numpy as np

from carebench.stats.arrays import Floats

MAX_SIGMA = 100.0
INTERVAL = np.array([0.025, 0.975])


class Posterior(Protocol):
    """The joint posterior of the true rates θ. Results have one value for each row of `Counts`."""

    @property
    def parameters(self) -> dict[str, float]:
        """Posterior means of the second stage's parameters, by name."""

    @property
    def diagnostics(self) -> dict[str, float]:
        """The engine's evidence that it converged."""

    def slopes(self) -> Floats:
        """One row for each covariate: its slope's mean and INTERVAL, in logits per unit."""

    def means(self) -> Floats:
        """E[θ]."""

    def sds(self) -> Floats:
        """The standard deviation of θ."""

    def intervals(self) -> Floats:
        """The INTERVAL quantiles of θ, in two rows."""

    def probabilities_above(self, rates: Floats) -> Floats:
        """P(θ >= rate), with one row for each rate."""

    def pooled_quantiles(self, levels: Floats) -> Floats:
        """Quantiles of all providers' posteriors pooled, with one value for each level."""

    def expected_ranks(self) -> Floats:
        """1 + the sum over other providers j of P(θ_j > θ)."""

    def rank_intervals(self) -> Floats:
        """The INTERVAL quantiles of the rank, in two rows."""

    def order_intervals(self, orders: list[int]) -> Floats:
        """The INTERVAL quantiles of the kth smallest θ, with one row for each k."""

    def new_logits(self, random: np.random.Generator, count: int) -> Floats:
        """`count` populations of new providers like these, one a row, sorted as `Counts` is."""


class NotConverged(Exception):
    """An engine could not reach an answer that passes its own checks."""

    def __init__(self, diagnostics: dict[str, float]) -> None:
        super().__init__(f"the fit did not converge: {diagnostics}")
        self.diagnostics = diagnostics
