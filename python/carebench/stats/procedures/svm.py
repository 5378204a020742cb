"""Support vector machines that score procedure codes (AMIA Annu Symp Proc 2012:1403).

    minimise  (|w|² + b²) / 2  +  C sum over cases of  balance max(0, 1 - y (x w + b))²

with y = 1 for an event and -1 otherwise, and balance = cases / (2 cases of the same outcome). Cases
with the same code and outcome are the same point, so each point is given once with its count.

The paper's hinge is squared here, as in LIBLINEAR's default. A code has cases of both outcomes,
and a plain hinge then learns little more than which outcome weighs more, and ties the rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from scipy.sparse import csr_array

from carebench.stats.arrays import Floats
from carebench.stats.evaluation.discrimination import auc
from carebench.stats.procedures.tally import Tally, as_points

# The candidates for C, and for the kernel's width in code numbers. Above C = 1, a registry's counts
# leave the problem next to unpenalised, and the solver crawls.
_COSTS = (0.0001, 0.001, 0.01, 0.1, 1.0)
_WIDTHS = (3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0)
_TEXT_COST, _RADIAL_COST, _RADIAL_WIDTH = 1.0, 0.01, 100.0
# Past this C times cases, a radial fit takes three times as long, for about 0.001 of AUC.
_MAX_RADIAL_LOAD = 30_000
# At the looser tolerance, which is for folds, their AUCs are still within about 0.0002.
_TOLERANCE, _FOLD_TOLERANCE = 1e-6, 1e-2
# A smaller gain in cross-validated AUC is no reason to move.
_MIN_GAIN = 5e-4


@dataclass(frozen=True)
class TunedSvm:
    """`held_out` has each fold's scores from the other folds, and `auc` their mean AUC there."""

    weights: Floats
    scores: Floats
    held_out: Floats
    auc: float
    cost: float
    width: float | None = None


def svm_weights(
    features: csr_array,
    case_counts: Floats,
    event_counts: Floats,
    cost: float,
    tolerance: float = _TOLERANCE,
) -> Floats:
    """The w above, for features with one row a code. With one outcome only, it is 0."""
    from sklearn import config_context
    from sklearn.svm import LinearSVC

    codes, outcomes, counts = as_points(case_counts, event_counts)
    event_share = event_counts.sum() / max(case_counts.sum(), 1)
    if not 0 < event_share < 1 or not features.nnz:
        return np.zeros(features.shape[1])
    balance = 0.5 / np.where(outcomes, event_share, 1 - event_share)
    svm = LinearSVC(C=cost, dual=False, tol=tolerance, max_iter=10_000)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        svm.fit(features[codes], outcomes, sample_weight=counts * balance)
    return np.asarray(svm.coef_[0])


def radial_features(numbers: Floats, width: float) -> csr_array:
    """Features whose dot product is the kernel exp(-(x - x')² / (2 width²)), to within 1e-4.

    That kernel is the integral over t of f(x - t) f(x' - t), with f a narrower Gaussian, and the
    trapezoid rule needs only 11 values of t near each x. So the linear solver fits the radial SVM,
    and no kernel matrix is formed. A NaN has no features.
    """
    rows = np.flatnonzero(~np.isnan(numbers))
    step = 2 / 3
    positions = numbers[rows, None] / (step * width)
    nodes = np.round(positions) + np.arange(-5, 6)
    values = np.exp(-((step * (nodes - positions)) ** 2)) * np.sqrt(step * np.sqrt(2 / np.pi))
    used, columns = np.unique(nodes.ravel(), return_inverse=True)
    cells = np.repeat(rows, nodes.shape[1]).astype(np.int32), columns.astype(np.int32)
    return csr_array((values.ravel(), cells), shape=(len(numbers), len(used)))


def text_svm(word_counts: csr_array, tally: Tally) -> TunedSvm:
    """The linear SVM on word counts. A code's score is the sum of its words' weights."""
    validate = cache(partial(_validate, word_counts, tally))
    cost = _climb(_COSTS, _TEXT_COST, lambda cost: validate(cost)[1])
    return _refit(word_counts, tally, cost, *validate(cost))


def cpt_svm(numbers: Floats, tally: Tally) -> TunedSvm:
    """The radial-kernel SVM on each code's number, NaN for none. Width is tuned, and then C."""
    is_number = ~np.isnan(numbers)
    tally = Tally(tally.cases * is_number, tally.events * is_number)
    features = cache(partial(radial_features, numbers))
    validate = cache(lambda width, cost: _validate(features(width), tally, cost))
    width = _climb(_WIDTHS, _RADIAL_WIDTH, lambda width: validate(width, _RADIAL_COST)[1])
    most = max(_RADIAL_COST, _MAX_RADIAL_LOAD / tally.cases.sum())
    costs = [cost for cost in _COSTS if cost <= most]
    cost = _climb(costs, _RADIAL_COST, lambda cost: validate(width, cost)[1])
    svm = _refit(features(width), tally, cost, *validate(width, cost))
    scores, held_out = (np.where(is_number, own, np.nan) for own in (svm.scores, svm.held_out))
    return replace(svm, width=width, scores=scores, held_out=held_out)


def _refit(
    features: csr_array, tally: Tally, cost: float, held_out: Floats, area: float
) -> TunedSvm:
    weights = svm_weights(features, *tally.totals, cost)
    scores = features @ weights
    return TunedSvm(weights, scores, tally.centred(held_out, scores), area, cost)


def _validate(features: csr_array, tally: Tally, cost: float) -> tuple[Floats, float]:
    held_out = tally.held_out(
        lambda n, r: features @ svm_weights(features, n, r, cost, _FOLD_TOLERANCE)
    )
    areas = []
    for scores, case_counts, event_counts in zip(held_out, tally.cases, tally.events, strict=True):
        codes, outcomes, counts = as_points(case_counts, event_counts)
        if (area := auc(scores[codes], outcomes, counts)) is not None:
            areas.append(area)
    return held_out, float(np.mean(areas or [0.5]))


def _climb(values: Sequence[float], start: float, quality: Callable[[float], float]) -> float:
    """Step down from `start` while that is better; failing that, step up."""
    position = values.index(start)
    best = start
    for path in (values[:position][::-1], values[position + 1 :]):
        for value in path:
            if quality(value) < quality(best) + _MIN_GAIN:
                break
            best = value
        if best != start:
            break
    return best
