"""What every engine hands to the summary."""

from typing import Protocol

from carebench.stats.benchmarks.counts import Floats

MAX_SIGMA = 100.0


class Posterior(Protocol):
    """The joint posterior of the true rates θ. Results have one value for each row of `Counts`."""

    @property
    def parameters(self) -> dict[str, float]:
        """Posterior means of the second stage's parameters, by name."""

    @property
    def diagnostics(self) -> dict[str, float]:
        """The engine's evidence that it converged."""

    def means(self) -> Floats:
        """E[θ]."""

    def quantiles(self, levels: Floats) -> Floats:
        """Quantiles of each θ, with one row for each level."""

    def pooled_quantiles(self, levels: Floats) -> Floats:
        """Quantiles of all providers' posteriors pooled, with one value for each level."""

    def expected_ranks(self) -> Floats:
        """1 + the sum over other providers j of P(θ_j > θ)."""


class NotConverged(Exception):
    """An engine could not reach an answer that passes its own checks."""

    def __init__(self, diagnostics: dict[str, float]) -> None:
        super().__init__(f"the fit did not converge: {diagnostics}")
        self.diagnostics = diagnostics
