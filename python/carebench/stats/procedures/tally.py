"""Cases counted by fold and code, which is all that a score of the code can learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import Self

import numpy as np

from carebench.stats.arrays import Floats, Indices

# From each code's case count and event count to each code's score.
type CodeScorer = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class Tally:
    """One row a fold, and one column a code."""

    cases: Floats
    events: Floats

    @classmethod
    def of(cls, codes: Indices, events: Floats, folds: Indices, code_count: int) -> Self:
        shape = (int(folds.max()) + 1, code_count)
        cells = folds * code_count + codes
        cases, counts = count_by_code(cells, events, prod(shape))
        return cls(cases.reshape(shape), counts.reshape(shape))

    @property
    def totals(self) -> tuple[Floats, Floats]:
        """Each code's case count and event count."""
        return self.cases.sum(axis=0), self.events.sum(axis=0)

    def cross_fit(self, scorer: CodeScorer, scores: Floats) -> Floats:
        """What to fit a model on, by fold and code, if it is to predict with `scores`.

        A rare code's score mostly repeats its own cases' outcomes, and a model fitted on such
        scores would trust them too much.
        """
        return self.centred(self.held_out(scorer), scores)

    def held_out(self, scorer: CodeScorer) -> Floats:
        """For each fold, each code's score from the other folds alone."""
        cases, events = self.totals
        folds = zip(self.cases, self.events, strict=True)
        return np.array([scorer(cases - n, events - r) for n, r in folds])

    def centred(self, held_out: Floats, scores: Floats) -> Floats:
        """`held_out`, with each fold given the mean of `scores`, which are from all folds.

        A fold with many events leaves few for the others, which lowers all its scores. Left in,
        that would teach a model that low scores mean events.
        """
        shifts = np.average(held_out - scores, axis=1, weights=self.totals[0])
        return np.asarray(held_out - shifts[:, None])


def count_by_code(codes: Indices, events: Floats, code_count: int) -> tuple[Floats, Floats]:
    """Each code's case count and event count."""
    cases, counts = (np.bincount(codes, weights, code_count) for weights in (None, events))
    return cases.astype(float), counts.astype(float)


def as_points(case_counts: Floats, event_counts: Floats) -> tuple[Indices, Floats, Floats]:
    """Each pair of code and outcome that occurs: its code, its outcome and its count."""
    counts = np.concatenate([case_counts - event_counts, event_counts])
    points = np.flatnonzero(counts)
    outcomes, codes = np.divmod(points, len(case_counts))
    return codes, outcomes.astype(float), counts[points]
