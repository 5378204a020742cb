"""Each method's score of every code, learned from one outcome's training cases."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.special import expit, logit

from carebench.fits.procedures.codes import Codes
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices
from carebench.stats.procedures.svm import TunedSvm, cpt_svm, text_svm
from carebench.stats.procedures.tally import Tally
from carebench.stats.procedures.text_risk import CodeText, risks_by_text
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import FitError, fit_logistic


@dataclass(frozen=True)
class Score:
    """A NaN is a code with no score. `risks` are the scores as probabilities, if any fit.

    Where the scores are observed rates, `observed_counts` has the cases behind each.
    """

    by_code: Floats
    risks: Floats | None
    engine: str | None = None
    diagnostics: Row = field(default_factory=dict)
    svm: TunedSvm | None = None
    observed_counts: Floats | None = None


def fit_scores(codes: Codes, texts: dict[str, CodeText], tally: Tally) -> dict[str, Score]:
    """Every method that applies: the paper's four, then the linear risks."""
    is_seen = tally.totals[0] > 0
    scores = {}
    if texts:
        scores["text_svm"] = _svm_score(text_svm(texts["words"].counts.matrix, tally), tally)
    if not np.isnan(codes.numbers[is_seen]).all():
        scores["cpt_svm"] = _svm_score(cpt_svm(codes.numbers, tally), tally)
        rates = partial(_range_rates, codes.ranges)
        by_code = rates(*tally.totals)
        risks = _calibrate(by_code, tally.cross_fit(rates, by_code), tally)
        sizes = np.bincount(codes.ranges, tally.totals[0])[codes.ranges]
        sizes = np.where(sizes > 0, sizes, tally.cases.sum())
        scores["cpt_ranges"] = Score(by_code, risks, observed_counts=sizes)
    if not np.isnan(codes.rvus[is_seen]).all():
        by_fold = np.broadcast_to(codes.rvus, tally.cases.shape)
        scores["rvu"] = Score(codes.rvus, _calibrate(codes.rvus, by_fold, tally))
    with suppress(FitError):
        for name, fit in risks_by_text(texts, *tally.totals).items():
            method = f"code_and_{name}" if name else "code"
            diagnostics = {"log_likelihood_gain": round(fit.gain, 3)} if name else {}
            scores[method] = Score(fit.logits, expit(fit.logits), "laplace", diagnostics)
    return scores


def _svm_score(svm: TunedSvm, tally: Tally) -> Score:
    diagnostics = {"c": svm.cost, "cross_validated_auc": round(svm.auc, 6)}
    diagnostics |= {"width": svm.width} if svm.width else {}
    risks = _calibrate(svm.scores, svm.held_out, tally)
    return Score(svm.scores, risks, "liblinear", diagnostics, svm)


def _range_rates(ranges: Indices, case_counts: Floats, event_counts: Floats) -> Floats:
    """The event rate in each code's range, or in all of them where its range has no case."""
    cases, events = np.bincount(ranges, case_counts), np.bincount(ranges, event_counts)
    overall = np.full(len(cases), events.sum() / max(cases.sum(), 1))
    return np.asarray(np.divide(events, cases, out=overall, where=cases > 0)[ranges])


def _calibrate(by_code: Floats, by_fold: Floats, tally: Tally) -> Floats | None:
    """Probabilities, from a logistic regression on the scores that cases got from other folds.

    Higher is to mean riskier, so a score that predicts backwards gives every code the same risk.
    """
    is_used = (tally.cases > 0) & ~np.isnan(by_fold)
    scores, trials = by_fold[is_used], tally.cases[is_used]
    centre, scale = scores.mean(), scores.std() or 1.0
    design = DesignMatrix.of((scores[:, None] - centre) / scale)
    try:
        intercept, slope = fit_logistic(design, tally.events[is_used], trials=trials).coefficients
    except FitError:
        return None
    if slope < 0:
        intercept, slope = logit(tally.events[is_used].sum() / trials.sum()), 0
    return np.asarray(expit(intercept + slope * (by_code - centre) / scale))
