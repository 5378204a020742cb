"""How the models fitted on training cases perform: Bilimoria's Tables 2 and 3 and Figure 1."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from carebench.fits.surgical.cases import Cases, Population
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.evaluation import calibration
from carebench.stats.evaluation.discrimination import auc

MAX_GROUP_COUNT = 10
MIN_GROUP_EVENTS = 15
MIN_PROCEDURE_CASES = 25


def cohorts(cases: Cases, group: Population, universal: Population) -> dict[str, Mask]:
    """A procedure group's cases, and those at each level of the predictors that it alone has."""
    masks = {group.model_id: group.is_member}
    for predictor in group.predictors:
        if predictor not in universal.predictors:
            for term in predictor.terms():
                is_level = term.of(cases.profile_values[:, term.position]) == 1
                if not term.is_linear:
                    name = f"{group.model_id}: {term.name}"
                    masks[name] = group.is_member & is_level[cases.profiles]
    return masks


def performance(logits: Floats | None, events: Floats, model_status: str) -> Row:
    """One cohort's counts, and what can be measured of the model in it."""
    row: Row = {"case_count": len(events), "event_count": int(events.sum()), "status": model_status}
    if logits is None:
        return row
    if not 0 < events.sum() < len(events):
        return row | {"status": "too_few_events"}
    risks, slope = expit(logits), calibration.calibration_slope(logits, events)
    return row | {
        "mean_risk": risks.mean(),
        # Rounded so that float noise breaks no tie.
        "c_statistic": auc(logits.round(10), events),
        "brier_score": calibration.brier_score(risks, events),
        "null_brier_score": calibration.null_brier_score(events),
        "calibration_slope": slope,
        "calibration_intercept": calibration.calibration_intercept(logits, events),
        "status": "no_finite_slope" if slope is None else "ok",
    }


def calibration_points(
    logits: Floats, events: Floats, codes: Indices, procedure_codes: list[str]
) -> Iterator[Row]:
    """Observed and predicted in groups with equal numbers of events, and by procedure."""
    risks = expit(logits.round(10))
    group_count = int(np.clip(events.sum() // MIN_GROUP_EVENTS, 1, MAX_GROUP_COUNT))
    groups = calibration.equal_event_groups(risks, events, group_count)
    for group, point in _points(risks, events, groups, 1):
        yield point | {"grouped_by": "equal_events", "group_id": f"{group + 1:02}"}
    for code, point in _points(risks, events, codes, MIN_PROCEDURE_CASES):
        yield point | {"grouped_by": "procedure", "group_id": procedure_codes[code]}


def _points(
    risks: Floats, events: Floats, groups: Indices, min_size: int
) -> Iterator[tuple[int, Row]]:
    order, sizes = np.lexsort((risks, groups)), np.bincount(groups)
    for group, rows in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
        if len(rows) >= min_size:
            ascending = risks[rows]
            quartiles = np.array([0.25, 0.75]) * (len(rows) - 1)
            lower, upper = np.interp(quartiles, np.arange(len(rows)), ascending)
            yield (
                group,
                {
                    "case_count": len(rows),
                    "event_count": int(events[rows].sum()),
                    "mean_risk": ascending.mean(),
                    "risk_lower_quartile": lower,
                    "risk_upper_quartile": upper,
                },
            )
