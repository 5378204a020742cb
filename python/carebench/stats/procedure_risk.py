"""A procedure code's linear risk: its shrunken logit of an outcome (Bilimoria 2013)."""

import numpy as np

from carebench.stats.design_matrix import DesignMatrix, Floats, Indices
from carebench.stats.laplace import LogisticFit, fit_logistic
from carebench.stats.tally import CodeScorer, Tally


def fit_codes(
    case_counts: Floats, event_counts: Floats, covariates: Floats | None = None
) -> tuple[LogisticFit, Floats]:
    """A logistic model with a random intercept per code, and each code's logit under it.

    Codes shrink toward the intercept plus what `covariates` predict, which have one row a code.
    A code with no case gets exactly that.
    """
    design = DesignMatrix.of(np.empty((len(case_counts), 0)) if covariates is None else covariates)
    fit = fit_logistic(design, event_counts, trials=case_counts, groups=np.arange(len(case_counts)))
    return fit, design.dot(fit.coefficients) + fit.group_effects


def linear_risks(case_counts: Floats, event_counts: Floats) -> Floats:
    """Each code's logit, shrunk toward the grand mean."""
    return fit_codes(case_counts, event_counts)[1]


def cross_fit(
    scorer: CodeScorer, codes: Indices, events: Floats, folds: Indices, code_count: int
) -> tuple[Floats, Floats]:
    """Each code's score from all cases, and each case's score from the other folds alone.

    A rare code's score mostly repeats its own cases' outcomes. A model fitted on such scores
    trusts them too much, so models are fitted on the second result and predict with the first.
    """
    tally = Tally.of(codes, events, folds, code_count)
    scores = scorer(*tally.totals)
    return scores, tally.centred(tally.held_out(scorer), scores)[folds, codes]
