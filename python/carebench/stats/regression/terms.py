"""Predictors, and the model terms that they expand to.

A predictor's value is always a number: a measurement, 0 or 1, or the position of a level counted
from 0. NaN is unknown. So every term is the value itself or a test that it lies in a range.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import numpy as np

from carebench.stats.arrays import Floats


@dataclass(frozen=True)
class Term:
    """1 where `lower` <= value < `upper` and else 0; or, if `is_linear`, the value."""

    name: str
    predictor_id: str
    position: int
    level: str | None = None
    lower: float = -inf
    upper: float = inf
    is_reference: bool = False

    @property
    def is_linear(self) -> bool:
        return self.level is None

    def of(self, values: Floats) -> Floats:
        """The term for each of its predictor's values. An unknown value gives NaN."""
        if self.is_linear:
            return values
        return np.where(np.isnan(values), np.nan, (self.lower <= values) & (values < self.upper))


@dataclass(frozen=True)
class Predictor:
    """A column of the values, at `position`. A number with no breaks enters as a straight line."""

    predictor_id: str
    position: int
    levels: Sequence[str] = ()
    breaks: Sequence[float] = ()
    reference_value: float | None = None

    def terms(self) -> list[Term]:
        """A term for each class. The reference is the first, or holds `reference_value`."""
        if self.levels:
            classes = [(level, float(i), i + 1.0) for i, level in enumerate(self.levels)]
        elif self.breaks:
            ranges = pairwise([-inf, *self.breaks, inf])
            classes = [(_range_name(lower, upper), lower, upper) for lower, upper in ranges]
        else:
            return [Term(self.predictor_id, self.predictor_id, self.position)]
        reference = classes[0][1] if self.reference_value is None else self.reference_value
        return [
            Term(
                f"{self.predictor_id}={level}",
                self.predictor_id,
                self.position,
                level,
                lower,
                upper,
                is_reference=lower <= reference < upper,
            )
            for level, lower, upper in classes
        ]


def expand(values: Floats, terms: Sequence[Term]) -> Floats:
    """One column a term, from one column a predictor."""
    by_predictor = np.ascontiguousarray(values.T)
    matrix = np.empty((len(terms), len(values)))
    for row, term in zip(matrix, terms, strict=True):
        row[:] = term.of(by_predictor[term.position])
    return np.ascontiguousarray(matrix.T)


def _range_name(lower: float, upper: float) -> str:
    if lower == -inf:
        return f"under_{upper:.12g}"
    return f"{lower:.12g}_and_over" if upper == inf else f"{lower:.12g}_to_under_{upper:.12g}"
