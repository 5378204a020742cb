"""A procedure code's linear risk: its shrunken logit of an outcome (Bilimoria 2013)."""

import numpy as np
from scipy.special import expit, logit, roots_hermitenorm

from carebench.stats.arrays import Floats
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import LogisticFit, fit_logistic

# Enough to give a mean logit within 0.01, for an SD of up to 4.
_NODES, _WEIGHTS = roots_hermitenorm(41)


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


def mean_logits(logits: Floats, sd: float) -> Floats:
    """The logit of the mean risk of codes whose logits are Normal(each of `logits`, `sd`²)."""
    return np.asarray(logit(expit(logits[:, None] + sd * _NODES) @ _WEIGHTS / _WEIGHTS.sum()))
