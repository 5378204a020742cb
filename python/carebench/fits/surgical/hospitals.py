"""Each hospital against what its case mix predicts, for all dates and for each year."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from carebench.fits.surgical.cases import Cases
from carebench.fits.surgical.risk_model import OutcomeModels, events_status
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices
from carebench.stats.evaluation.calibration import calibration_intercept
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import FitError, LogisticFit, fit_logistic


def hospital_results(cases: Cases, outcome: Floats, models: OutcomeModels) -> Iterator[Row]:
    """A year keeps the model's slopes, and has its own intercept and hospital variance.

    Hospitals differ at least as much in one year as on average over all, so the year's variance is
    not allowed under the model's. One year's events are often too few to estimate it alone.
    """
    rows, model = models.rows, models.published
    events, hospitals, years = outcome[rows], cases.hospitals[rows], cases.years[rows]
    logits = model.fitted_logits(cases, rows) if model else None
    periods = {"all": hospitals >= 0}
    periods |= {
        str(year): periods["all"] & (years == year) for year in np.unique(years[years >= 0])
    }
    for period, is_in in periods.items():
        results = _counts(events[is_in], hospitals[is_in])
        if model and logits is not None and results:
            is_whole = np.array_equal(is_in, periods["all"])
            _add_estimates(
                results, events[is_in], hospitals[is_in], logits[is_in], model.fit, is_whole
            )
        for hospital, result in results.items():
            provider_id = cases.provider_ids[hospital]
            yield {"period": period, "provider_id": provider_id, "status": models.status} | result


def _counts(events: Floats, hospitals: Indices) -> dict[int, Row]:
    sizes, observed = np.bincount(hospitals), np.bincount(hospitals, events)
    return {
        int(hospital): {"case_count": sizes[hospital], "observed_count": int(observed[hospital])}
        for hospital in np.flatnonzero(sizes)
    }


def _add_estimates(
    results: dict[int, Row],
    events: Floats,
    hospitals: Indices,
    logits: Floats,
    fit: LogisticFit,
    is_whole: bool,
) -> None:
    status = "one_hospital" if len(results) == 1 else events_status(events)
    if status == "ok" and not is_whole:
        intercept = DesignMatrix.of(np.empty((len(events), 0)))
        try:
            fit = fit_logistic(
                intercept, events, groups=hospitals, offset=logits, min_group_sd=fit.group_sd
            )
        except FitError:
            status = "not_converged"

    # Risks at a typical hospital sum to less than the events, so they are shifted until they agree.
    shift = calibration_intercept(logits, events)
    expected = None if shift is None else np.bincount(hospitals, expit(logits + shift))
    for hospital, result in results.items():
        result["status"] = status
        result["expected_count"] = None if expected is None else expected[hospital]
        if status == "ok":
            result["hospital_sd"] = fit.group_sd
            result["log_odds_ratio"] = fit.group_effects[hospital]
            result["standard_error"] = fit.group_effect_errors[hospital]
