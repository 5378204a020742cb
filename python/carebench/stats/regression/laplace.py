"""Logistic regression with one random intercept, by Laplace maximum likelihood.

    events ~ Binomial(trials, expit(offset + X b + u[group])),    u ~ Normal(0, s)

With u at its mode, and W the sum of trials p (1 - p) in a group, the Laplace log-likelihood is

    sum log Binomial - sum u² / 2s - sum log(1 + s W) / 2

(lme4's glmer maximises the same). Groups are independent, so every
quantity is a sum over a group and no large system is solved. The gradient is exact. The steps are
Fisher scoring far from the maximum, and BFGS near it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.special import ndtr

from carebench.stats.arrays import Floats, Indices
from carebench.stats.regression.block_design import BlockDesign
from carebench.stats.regression.design_matrix import DesignMatrix

WEAK_PRIOR_SD = 2.5

_MAX_STEPS = 100
_MAX_LOGIT = 500
_START_VARIANCE = 0.25
# Squared distances from the maximum, in standard errors.
_CONVERGED = 1e-7
_NEAR = 30.0
# Once converged, a step that still moves a logit this much is heading for infinity.
_DIVERGING = 0.1


class FitError(ArithmeticError):
    """The likelihood has no single finite maximum, as with separation and no prior."""


@dataclass(frozen=True)
class LogisticFit:
    """Estimates, with the intercept first. `covariance` holds the group variance fixed."""

    coefficients: Floats
    covariance: Floats
    group_sd: float
    group_effects: Floats
    group_effect_errors: Floats
    log_likelihood: float
    step_count: int

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))


def fit_logistic(
    design: DesignMatrix | BlockDesign,
    events: Floats,
    *,
    groups: Indices | None = None,
    trials: Floats | None = None,
    offset: Floats | None = None,
    prior_sd: float | Floats = WEAK_PRIOR_SD,
    min_group_sd: float = 0.0,
    start: LogisticFit | None = None,
) -> LogisticFit:
    """Fit the model; with fewer than two groups it is plain logistic regression.

    `groups` are numbered from 0, and a row numbered -1 belongs to none. Slopes have a
    Normal(0, `prior_sd`²) prior, one value or one a slope; infinity turns it off. `start` is a fit
    with the same columns on similar data, and only saves time. The log-likelihood leaves out the
    prior and the binomial coefficients.
    """
    precision = np.append(0.0, np.broadcast_to(prior_sd, design.width - 1) ** -2.0)
    likelihood = _Likelihood(design, events, groups, trials, offset, precision, min_group_sd)
    try:
        return _maximise(likelihood, likelihood.first_point(start))
    except LinAlgError as error:
        raise FitError("the columns are collinear, or separate the outcomes") from error


@dataclass(frozen=True)
class _Point:
    """The penalised likelihood at parameters (b, s). `scores` is u / s, which exists at s = 0."""

    parameters: Floats
    value: float
    gradient: Floats
    weights: Floats
    group_weights: Floats
    scores: Floats

    @property
    def variance(self) -> float:
        return float(self.parameters[-1])

    @property
    def shrinkage(self) -> Floats:
        return 1 / (1 + self.variance * self.group_weights)


class _Likelihood:
    def __init__(
        self,
        design: DesignMatrix | BlockDesign,
        events: Floats,
        groups: Indices | None,
        trials: Floats | None,
        offset: Floats | None,
        precision: Floats,
        min_group_sd: float,
    ) -> None:
        self.design, self.events, self.trials = design, events, trials
        self.offset, self.precision = offset, precision
        # Slot 0 collects the rows with no group. Its sums are zeroed, so its effect stays 0.
        self.slots = np.zeros(len(events), dtype=np.intp) if groups is None else groups + 1
        sizes = np.bincount(self.slots, trials, 1)
        self.slot_count = len(sizes)
        self.is_mixed = np.count_nonzero(sizes[1:]) > 1
        self.min_variance = min_group_sd**2 if self.is_mixed else 0.0
        self.total = float(sizes.sum())

    def first_point(self, start: LogisticFit | None) -> _Point:
        event_count = self.events.sum()
        if not 0 < event_count < self.total:
            raise FitError("every outcome is the same")
        parameters = np.zeros(self.design.width + 1)
        if start is None:
            parameters[0] = np.log(event_count / (self.total - event_count))
            parameters[0] -= 0 if self.offset is None else self.offset.mean()
            parameters[-1] = _START_VARIANCE
        else:
            parameters[:] = *start.coefficients, start.group_sd**2
        parameters[-1] = max(parameters[-1], self.min_variance) * self.is_mixed
        return self.at(parameters, np.zeros(self.slot_count), tolerance=1e-3)

    def at(self, parameters: Floats, effects: Floats, tolerance: float) -> _Point:
        """Evaluate, finding the modes of u by Newton's method from `effects`.

        The last step, which is under `tolerance`, is applied to first order to save a pass.
        """
        coefficients, variance = parameters[:-1], parameters[-1]
        fixed = self.design.dot(coefficients)
        if self.offset is not None:
            fixed += self.offset
        scores = effects / variance if variance else np.zeros_like(effects)
        for _ in range(_MAX_STEPS):
            logits = fixed + (variance * scores)[self.slots] if variance else fixed
            np.minimum(logits, _MAX_LOGIT, out=logits)
            inverse = np.exp(logits)
            inverse += 1
            survival = 1 / inverse
            expected = 1 - survival if self.trials is None else self.trials * (1 - survival)
            residuals, weights = self.events - expected, expected * survival
            group_weights = self._by_group(weights)
            shrinkage = 1 / (1 + variance * group_weights)
            step = (self._by_group(residuals) - scores) * shrinkage
            if np.abs(variance * step).max() < tolerance:
                break
            scores = scores + step / np.maximum(1, np.abs(variance * step))

        # log(1 + s W) depends on b through the weights, directly and by way of the modes.
        slopes = weights * (2 * survival - 1)
        spread, skew = variance * shrinkage, self._by_group(slopes)
        spread[0] = 0
        if variance:
            residuals += weights * (spread**2 * skew / 2 - variance * step)[self.slots]
            residuals -= slopes * (spread / 2)[self.slots]
        normalisers = np.log(inverse)
        value = (
            self.events @ logits
            - (normalisers.sum() if self.trials is None else self.trials @ normalisers)
            - variance * (scores @ scores - step @ (step / shrinkage - spread * skew)) / 2
            + np.log(shrinkage).sum() / 2
            - self.precision @ coefficients**2 / 2
        )
        scores = scores + step
        gradient = np.append(
            self.design.sums(residuals) - self.precision * coefficients,
            (scores @ scores - shrinkage @ (group_weights + spread * skew * scores)) / 2,
        )
        return _Point(parameters, float(value), gradient, weights, group_weights, scores)

    def information(self, point: _Point) -> tuple[Floats, Floats]:
        """The expected information for (b, s), and the derivatives of the modes by (b, s)."""
        width = self.design.width
        matrix, derivatives = np.eye(width + 1), np.zeros((self.slot_count, width + 1))
        matrix[:-1, :-1] = self.design.gram(point.weights) + np.diag(self.precision)
        if self.is_mixed:
            sums = self.design.group_sums(point.weights, self.slots, self.slot_count)
            sums[0] = 0
            derivatives[:, :-1] = -(point.variance * point.shrinkage)[:, None] * sums
            derivatives[:, -1] = point.scores * point.shrinkage
            matrix[:-1, :-1] += sums.T @ derivatives[:, :-1]
            matrix[-1, -1] = np.sum((point.group_weights * point.shrinkage) ** 2) / 2
        return matrix, derivatives

    def _by_group(self, values: Floats) -> Floats:
        sums = np.zeros(self.slot_count)
        if self.is_mixed:
            sums[1:] = np.bincount(self.slots, values, self.slot_count)[1:]
        return sums


def _maximise(likelihood: _Likelihood, point: _Point) -> LogisticFit:
    information, derivatives = likelihood.information(point)
    step = _newton_step(information, point, likelihood.min_variance)
    for step_count in range(_MAX_STEPS):
        if step @ point.gradient < _CONVERGED:
            return _summarise(likelihood, point, step_count)
        previous, point = point, _advance(likelihood, point, step, derivatives)
        information = _updated(information, previous, point)
        step = _newton_step(information, point, likelihood.min_variance)
        if step @ point.gradient > _NEAR:
            information, derivatives = likelihood.information(point)
            step = _newton_step(information, point, likelihood.min_variance)
    raise FitError(f"no maximum after {_MAX_STEPS} steps")


def _updated(information: Floats, previous: _Point, point: _Point) -> Floats:
    """The BFGS update, with Powell's damping so that the result stays positive definite."""
    moved, change = point.parameters - previous.parameters, previous.gradient - point.gradient
    pushed = information @ moved
    assumed, found = moved @ pushed, moved @ change
    if found < 0.2 * assumed:
        change = pushed + (change - pushed) * 0.8 * assumed / (assumed - found)
    gain = np.outer(change, change) / (moved @ change) - np.outer(pushed, pushed) / assumed
    return np.asarray(information + gain)


def _newton_step(information: Floats, point: _Point, min_variance: float) -> Floats:
    """The step to the maximum of the quadratic approximation, keeping s within its limit."""
    step: Floats = cho_solve(cho_factor(information), point.gradient)
    if point.variance + step[-1] < min_variance:
        step[-1] = min_variance - point.variance
        rest = point.gradient[:-1] - information[:-1, -1] * step[-1]
        step[:-1] = cho_solve(cho_factor(information[:-1, :-1]), rest)
    return step


def _advance(likelihood: _Likelihood, point: _Point, step: Floats, derivatives: Floats) -> _Point:
    """Take the step, halved until the likelihood does not fall by more than rounding error."""
    # The modes need only be exact in proportion to the distance that is left.
    tolerance = float(np.clip(1e-3 * np.sqrt(step @ point.gradient), 0, 0.03))
    # A flat likelihood can ask for any variance, so one step may only multiply it so much.
    step = step / max(1.0, float(step[-1]) / (1 + 4 * point.variance))
    for _ in range(_MAX_STEPS):
        effects = point.variance * point.scores + np.clip(derivatives @ step, -1, 1)
        candidate = likelihood.at(point.parameters + step, effects, tolerance)
        if candidate.value >= point.value - 1e-7 * (1 + abs(point.value)):
            return candidate
        step = step / 2
    raise FitError("no step raises the likelihood")


def _summarise(likelihood: _Likelihood, point: _Point, step_count: int) -> LogisticFit:
    information, derivatives = likelihood.information(point)
    covariance = cho_solve(cho_factor(information), np.eye(len(information)))
    if np.abs(likelihood.design.dot((covariance @ point.gradient)[:-1])).max() > _DIVERGING:
        raise FitError("a column separates the outcomes")
    # A group's own variance, plus what the uncertainty in b and s adds by the delta method.
    plausible = _truncated_mean(point.variance, covariance[-1, -1] ** 0.5) * likelihood.is_mixed
    variances = plausible / (1 + plausible * point.group_weights)
    variances += np.sum(derivatives @ covariance * derivatives, axis=1)
    coefficients = point.parameters[:-1]
    return LogisticFit(
        coefficients=coefficients,
        covariance=covariance[:-1, :-1],
        group_sd=point.variance**0.5,
        group_effects=point.variance * point.scores[1:],
        group_effect_errors=np.sqrt(variances[1:]),
        log_likelihood=point.value + float(likelihood.precision @ coefficients**2) / 2,
        step_count=step_count,
    )


def _truncated_mean(estimate: float, error: float) -> float:
    """The mean of Normal(estimate, error²) above 0.

    Sparse data can put s at 0 without showing that groups are alike. Intervals that took that
    estimate at its word would have next to no width.
    """
    z = estimate / error
    return float(estimate + error * np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / ndtr(z))
