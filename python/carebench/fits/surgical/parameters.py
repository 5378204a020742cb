"""A fitted model as rows: everything that scoring a patient needs."""

from collections.abc import Iterator
from math import isfinite

import numpy as np
from scipy.special import expit

from carebench.fits.surgical.cases import Cases
from carebench.fits.surgical.patients import PatientTerms
from carebench.fits.surgical.procedures import as_new_risks
from carebench.fits.surgical.risk_model import OutcomeModels, RiskModel
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices
from carebench.stats.procedures.tally import count_by_code


def terms(patients: PatientTerms) -> Iterator[Row]:
    means = dict(zip(patients.terms, patients.imputation.means, strict=True))
    for number, (term, status) in enumerate(patients.statuses.items(), 1):
        yield {
            "term": term.name,
            "term_number": number,
            "predictor_id": term.predictor_id,
            "level": term.level,
            "lower_bound": term.lower if isfinite(term.lower) else None,
            "upper_bound": term.upper if isfinite(term.upper) else None,
            "is_reference": term.is_reference,
            "mean": means.get(term),
            "status": status,
        }


def covariances(patients: PatientTerms) -> Iterator[Row]:
    for (row, column), covariance in np.ndenumerate(patients.imputation.covariance):
        term, other = patients.terms[row], patients.terms[column]
        yield {"term": term.name, "other_term": other.name, "covariance": covariance}


def imputations(patients: PatientTerms) -> Iterator[Row]:
    """Buck's regressions, solved for each combination of missing terms that the cases have."""
    for pattern in patients.missing_patterns:
        regressions = zip(
            np.flatnonzero(pattern), *patients.imputation.regression(pattern), strict=True
        )
        for position, intercept, weights in regressions:
            yield {
                "is_missing": pattern,
                "term": patients.terms[position].name,
                "intercept": intercept,
                "weights": weights,
            }


def summary(cases: Cases, outcome: Floats, models: OutcomeModels) -> Row:
    hospital_count = np.count_nonzero(np.bincount(cases.hospitals[models.rows] + 1)[1:])
    row: Row = {
        "status": models.status,
        "case_count": len(models.rows),
        "event_count": int(outcome[models.rows].sum()),
        "hospital_count": hospital_count,
    }
    if model := models.published:
        row["hospital_sd"] = model.fit.group_sd if hospital_count > 1 else None
        row["mean_risk"] = expit(model.logits(cases)[models.rows]).mean()
        row["log_likelihood"] = model.fit.log_likelihood
        row["step_count"] = model.fit.step_count
        unlisted = dict(zip(model.procedures.names, model.procedures.by_code[-1], strict=True))
        row["new_procedure_linear_risk"] = unlisted.get("linear_risk")
        row["procedure_text"] = next(iter(model.procedures.texts), None)
    return row


def coefficients(model: RiskModel) -> Iterator[Row]:
    estimates = zip(model.names, model.fit.coefficients, model.fit.standard_errors, strict=True)
    for term, estimate, standard_error in estimates:
        yield {"term": term, "estimate": estimate, "standard_error": standard_error}


def procedures(
    cases: Cases, rows: Indices, outcome: Floats, model: RiskModel, min_cell_size: int
) -> Iterator[Row]:
    counts, events = count_by_code(cases.codes[rows], outcome[rows], len(cases.procedure_codes))
    as_new = as_new_risks(cases, counts, events, model.procedures, min_cell_size)
    risks, uses_words = model.procedures.by_code[:-1, 0], model.procedures.uses_words
    for position, code in enumerate(cases.procedure_codes):
        row = {
            "procedure_code": code,
            "case_count": int(counts[position]),
            "linear_risk": risks[position],
            "uses_words": uses_words is not None and bool(uses_words[position]),
        }
        if as_new and counts[position] < min_cell_size:
            row["as_new_linear_risk"] = as_new.logits[position]
            row["as_new_uses_words"] = bool(as_new.uses_words[position])
        yield row
