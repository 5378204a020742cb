"""One outcome's model in one population: fitted for validation, then again on all cases."""

from dataclasses import dataclass

import numpy as np

from carebench.fits.surgical.cases import UNIVERSAL, Cases, Population
from carebench.fits.surgical.patients import PatientTerms
from carebench.fits.surgical.procedures import ProcedureTerms, linear_risk_terms, subtype_terms
from carebench.stats.arrays import Floats, Indices
from carebench.stats.regression.laplace import WEAK_PRIOR_SD, FitError, LogisticFit, fit_logistic

MIN_EVENTS = 25


@dataclass(frozen=True)
class RiskModel:
    patients: PatientTerms
    procedures: ProcedureTerms
    fit: LogisticFit

    @property
    def names(self) -> list[str]:
        return _names(self.patients, self.procedures)

    def logits(self, cases: Cases) -> Floats:
        """Every case's logit at a typical hospital."""
        return self._logits(cases.profiles, self.procedures.by_code[cases.codes])

    def fitted_logits(self, cases: Cases, rows: Indices) -> Floats:
        """The same for the fitted cases, whose own outcomes are not in their linear risks."""
        return self._logits(cases.profiles[rows], self.procedures.by_case)

    def _logits(self, profiles: Indices, columns: Floats) -> Floats:
        intercept, slopes, own = np.split(self.fit.coefficients, [1, 1 + len(self.patients.terms)])
        logits: Floats = (intercept + self.patients.matrix @ slopes)[profiles]
        logits += np.dot(columns, own)
        return logits


@dataclass(frozen=True)
class OutcomeModels:
    """`rows` are the population's cases whose outcome is known. Only `ok` comes with models."""

    rows: Indices
    status: str
    trained: RiskModel | None = None
    published: RiskModel | None = None


def events_status(events: Floats) -> str:
    """Whether there is enough to fit. Non-events are as necessary as events."""
    return "ok" if min(events.sum(), len(events) - events.sum()) >= MIN_EVENTS else "too_few_events"


def fit_outcome(
    cases: Cases,
    population: Population,
    outcome: Floats,
    patients: tuple[PatientTerms, PatientTerms],
    prior_sd: float,
) -> OutcomeModels:
    """`patients` holds the terms learned from the training cases, and those from all cases."""

    def fit(rows: Indices, terms: PatientTerms, earlier: RiskModel | None = None) -> RiskModel:
        events = outcome[rows]
        procedures = (
            linear_risk_terms(cases, rows, events, earlier.procedures if earlier else None)
            if population.model_id == UNIVERSAL
            else subtype_terms(cases, rows, population)
        )
        # Where codes do not differ, only a prior tells their term from the intercept.
        code_priors = np.where(np.ptp(procedures.by_case, axis=0) > 1e-3, prior_sd, WEAK_PRIOR_SD)
        fitted = fit_logistic(
            terms.design(cases.profiles[rows], procedures.by_case),
            events,
            groups=cases.hospitals[rows],
            prior_sd=np.append(prior_sd / terms.scales, code_priors),
            start=earlier.fit if earlier and earlier.names == _names(terms, procedures) else None,
        )
        return RiskModel(terms, procedures, fitted)

    rows = np.flatnonzero(population.is_member & ~np.isnan(outcome))
    training_rows = rows[~cases.is_validation[rows]]
    status = events_status(outcome[training_rows]) if len(rows) else "no_data"
    if status != "ok":
        return OutcomeModels(rows, status)
    try:
        trained = fit(training_rows, patients[0])
        return OutcomeModels(rows, status, trained, fit(rows, patients[1], trained))
    except FitError:
        return OutcomeModels(rows, "not_converged")


def _names(patients: PatientTerms, procedures: ProcedureTerms) -> list[str]:
    return ["intercept", *(term.name for term in patients.terms), *procedures.names]
