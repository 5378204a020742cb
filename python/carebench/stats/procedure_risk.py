"""A procedure code's linear risk: its shrunken logit of an outcome (Bilimoria 2013)."""

from collections.abc import Callable
from math import prod

import numpy as np

from carebench.stats.design_matrix import DesignMatrix, Floats, Indices
from carebench.stats.laplace import fit_logistic

# From each code's case count and event count to each code's score.
type CodeScorer = Callable[[Floats, Floats], Floats]


def linear_risks(
    case_counts: Floats,
    event_counts: Floats,
    covariates: Floats | None = None,
    offset: Floats | None = None,
) -> Floats:
    """Each code's logit under a logistic model with a random intercept per code.

    Codes shrink toward the intercept plus what `covariates` and `offset` predict, which both have
    one row a code. A code with no case gets exactly that.
    """
    design = DesignMatrix.of(np.empty((len(case_counts), 0)) if covariates is None else covariates)
    fit = fit_logistic(
        design, event_counts, trials=case_counts, groups=np.arange(len(case_counts)), offset=offset
    )
    return design.dot(fit.coefficients) + fit.group_effects + (0 if offset is None else offset)


def cross_fit(
    scorer: CodeScorer, codes: Indices, events: Floats, folds: Indices, code_count: int
) -> tuple[Floats, Floats]:
    """Each code's score from all cases, and each case's score from the other folds alone.

    A rare code's score mostly repeats its own cases' outcomes. A model fitted on such scores
    trusts them too much, so models are fitted on the second result and predict with the first.
    """
    shape = (int(folds.max()) + 1, code_count)
    cells = folds * code_count + codes
    cases = np.bincount(cells, minlength=prod(shape)).reshape(shape).astype(float)
    counts = np.bincount(cells, events, prod(shape)).reshape(shape).astype(float)
    all_cases, all_counts = cases.sum(axis=0), counts.sum(axis=0)
    scores = scorer(all_cases, all_counts)
    held_out = np.array(
        [scorer(all_cases - n, all_counts - r) for n, r in zip(cases, counts, strict=True)]
    )
    # A fold with many events leaves few for the others, which lowers all its scores. Left in, that
    # would teach a model that low scores mean events. So every fold is given the same mean.
    held_out -= np.average(held_out - scores, axis=1, weights=all_cases)[:, None]
    return scores, held_out.ravel()[cells]
