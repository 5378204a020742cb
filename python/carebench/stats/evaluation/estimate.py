"""An estimate with its large-sample variance."""

from dataclasses import dataclass
from typing import Self

from scipy.special import ndtr, ndtri

from carebench.stats.arrays import Floats

_Z = float(ndtri(0.975))


@dataclass(frozen=True)
class Estimate:
    value: float
    variance: float

    @classmethod
    def of_mean(cls, values: Floats, counts: Floats) -> Self:
        """The mean of values that stand for `counts` cases each, which must sum to 2 or more."""
        total = counts.sum()
        mean = counts @ values / total
        return cls(float(mean), float(counts @ (values - mean) ** 2 / (total - 1) / total))

    @property
    def interval(self) -> tuple[float, float]:
        """The normal 95% interval."""
        return self.value - _Z * self.variance**0.5, self.value + _Z * self.variance**0.5

    @property
    def p_value(self) -> float:
        """Two-sided, against a true value of 0."""
        if not self.variance:
            return float(self.value == 0)
        return float(2 * ndtr(-abs(self.value) / self.variance**0.5))
