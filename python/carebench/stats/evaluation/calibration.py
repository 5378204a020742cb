"""How close predicted risks are to what happened."""

import numpy as np
from scipy.special import expit

from carebench.stats.arrays import Floats, Indices
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import FitError, fit_logistic


def brier_score(risks: Floats, events: Floats) -> float:
    """The mean of (risk - event)²."""
    return float(np.mean((risks - events) ** 2))


def null_brier_score(events: Floats) -> float:
    """The Brier score of giving every case the observed rate r: r (1 - r)."""
    return float(events.mean() * (1 - events.mean()))


def calibration_slope(logits: Floats, events: Floats) -> float | None:
    """The slope of a logistic regression of events on logits. Under 1, risks are too extreme."""
    if np.ptp(logits) < 1e-9:
        return None
    try:
        fit = fit_logistic(DesignMatrix.of(logits[:, None]), events, offset=logits, prior_sd=np.inf)
    except FitError:
        return None
    return float(1 + fit.coefficients[1])


def calibration_intercept(logits: Floats, events: Floats) -> float | None:
    """The shift in every logit that makes the risks sum to the events. Over 0, risks run low."""
    try:
        fit = fit_logistic(DesignMatrix.of(np.empty((len(events), 0))), events, offset=logits)
    except FitError:
        return None
    # One more Newton step, so that the totals agree to rounding error.
    risks = expit(logits + fit.coefficients[0])
    return float(fit.coefficients[0] + (events - risks).sum() * fit.covariance[0, 0])


def equal_event_groups(risks: Floats, events: Floats, group_count: int) -> Indices:
    """Number groups of rising risk that hold equal numbers of events (Bilimoria 2013), from 0.

    Cases with the same risk share a group, so ties can leave fewer groups than asked for.
    """
    event_risks = np.sort(risks[events > 0])
    ends = np.arange(1, group_count) * len(event_risks) // group_count
    limits = np.unique(event_risks[ends[ends > 0] - 1])
    return np.searchsorted(limits[limits < event_risks.max(initial=0)], risks, side="left")
