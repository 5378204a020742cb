"""One population's data, in a form that does not depend on the order of its providers."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from carebench.stats.arrays import Floats, Indices

MIN_INFORMATIVE_PROVIDERS = 5


@dataclass(frozen=True)
class Counts:
    """The distinct observations, sorted: `copies` providers had `low` to `high` successes in `n`.

    `low` equals `high` unless a rounded percent leaves the numerator open. `rows` gives the
    observation of each provider, in the order in which they were passed. `covariates` has one
    column for each term of a richer model.
    """

    low: Floats
    high: Floats
    n: Floats
    copies: Indices
    rows: Indices
    covariates: Floats

    @classmethod
    def of(cls, low: ArrayLike, high: ArrayLike, n: ArrayLike, *covariates: ArrayLike) -> Self:
        table = np.array([low, high, n, *covariates], dtype=float)
        if not np.all(
            (table[0] >= 0) & (table[0] <= table[1]) & (table[1] <= table[2]) & (table[2] > 0)
        ):
            raise ValueError("counts must satisfy 0 <= low <= high <= n and n > 0")
        order = np.lexsort(table)
        table = table[:, order]
        is_new = np.diff(table, prepend=-1).any(axis=0)
        rows = np.empty_like(order)
        rows[order] = np.cumsum(is_new) - 1
        distinct = table[:, is_new]
        return cls(distinct[0], distinct[1], distinct[2], np.bincount(rows), rows, distinct[3:].T)

    @property
    def is_informative(self) -> bool:
        """Whether enough providers are clear of 0% and 100% for the data to bound sigma."""
        is_inside = (self.low > 0) & (self.high < self.n)
        return bool(self.copies[is_inside].sum() >= MIN_INFORMATIVE_PROVIDERS)

    @property
    def rounding_step(self) -> float:
        """The power of ten that rates were rounded to, or 0 if no numerator is open."""
        widest = float(((self.high - self.low) / self.n).max())
        return float(10.0 ** np.ceil(np.log10(widest) - 0.2)) if widest else 0.0

    def design(self) -> tuple[Floats, Floats]:
        """Each provider's standardised covariates, in sorted order, and the SDs that scale them."""
        values = self.covariates.repeat(self.copies, axis=0)
        sds = values.std(axis=0)
        return (values - values.mean(axis=0)) / sds, sds

    def logits(self, successes: Floats) -> Floats:
        """The empirical logit, log((r + 1/2) / (n - r + 1/2))."""
        return np.log((successes + 0.5) / (self.n - successes + 0.5))

    def variances(self, successes: Floats) -> Floats:
        """The sampling variance of the empirical logit."""
        return 1 / (successes + 0.5) + 1 / (self.n - successes + 0.5)

    def normal_approximation(self) -> tuple[Floats, Floats]:
        """A logit and a variance for each observation. They steer the engines, never the answer."""
        middle = (self.low + self.high) / 2
        variances = self.variances(middle)
        return self.logits(middle), variances + ((self.high - self.low) * variances) ** 2 / 12
