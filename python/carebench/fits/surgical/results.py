"""Fit every surgical model, and gather what the marts are made from."""

import logging
from math import inf

import pyarrow as pa

from carebench.fits.surgical import parameters, validation
from carebench.fits.surgical.cases import UNIVERSAL, Cases, Population
from carebench.fits.surgical.hospitals import hospital_results
from carebench.fits.surgical.patients import PatientTerms, learn_patient_terms
from carebench.fits.surgical.risk_model import OutcomeModels, fit_outcome
from carebench.fits.surgical.schemas import SCHEMA
from carebench.fits.tables import Row, Tables
from carebench.settings import Settings
from carebench.stats.arrays import Floats, Mask
from carebench.stats.regression.laplace import WEAK_PRIOR_SD

log = logging.getLogger(__name__)


def fit_surgical_risk(cases: Cases, populations: list[Population], settings: Settings) -> pa.Table:
    """One row, with each table of `schemas.TABLES` as a list. The universal population is first."""
    results = Tables(SCHEMA)
    universal, *groups = populations
    cohorts = {group.model_id: validation.cohorts(cases, group, universal) for group in groups}
    # The universal model is also judged in every group's cohorts, for comparison.
    cohorts[UNIVERSAL] = {"all": universal.is_member} | {
        name: mask for masks in cohorts.values() for name, mask in masks.items()
    }
    for population in populations:
        _add_population(results, cases, population, cohorts[population.model_id], settings)
    if len(cases.provider_ids) < 2:
        log.info("Surgical risk: fewer than two hospitals, so none has an odds ratio.")
    return results.to_arrow()


def _add_population(
    results: Tables,
    cases: Cases,
    population: Population,
    cohorts: dict[str, Mask],
    settings: Settings,
) -> None:
    prior_sd = WEAK_PRIOR_SD if settings.risk_prior else inf
    is_training = population.is_member & ~cases.is_validation
    trained = learn_patient_terms(cases, population.predictors, is_training)
    published = learn_patient_terms(cases, population.predictors, population.is_member)
    key = {"model_id": population.model_id}
    results.add("terms", key, parameters.terms(published))
    results.add("covariances", key, parameters.covariances(published))
    results.add("imputations", key, parameters.imputations(published))
    statuses = {}
    for outcome_id, outcome in cases.outcomes.items():
        models = fit_outcome(cases, population, outcome, (trained, published), prior_sd)
        outcome_key = key | {"outcome_id": outcome_id}
        _add_model(results, outcome_key, cases, outcome, models, settings.min_cell_size)
        _add_validation(results, outcome_key, cases, models, cohorts)
        statuses[outcome_id] = models.status
        if models.published and not cases.is_validation[models.rows].any():
            log.warning(
                "Surgical risk, %s model: %s is not validated, because no held-out case has a "
                "value for it. A `split` column can choose other cases.",
                population.model_id,
                outcome_id,
            )
    _report(population, published, statuses)


def _add_model(
    results: Tables,
    key: Row,
    cases: Cases,
    outcome: Floats,
    models: OutcomeModels,
    min_cell_size: int,
) -> None:
    results.add("models", key, [parameters.summary(cases, outcome, models)])
    if models.published:
        results.add("coefficients", key, parameters.coefficients(models.published))
    if key["model_id"] == UNIVERSAL:
        results.add("hospitals", key, hospital_results(cases, outcome, models))
        if models.published:
            rows = parameters.procedures(
                cases, models.rows, outcome, models.published, min_cell_size
            )
            results.add("procedures", key, rows)


def _add_validation(
    results: Tables, key: Row, cases: Cases, models: OutcomeModels, cohorts: dict[str, Mask]
) -> None:
    outcome = cases.outcomes[key["outcome_id"]]
    logits = models.trained.logits(cases) if models.trained else None
    is_held_out = cases.is_validation[models.rows]
    splits = {"train": models.rows[~is_held_out], "validation": models.rows[is_held_out]}
    for cohort, is_member in cohorts.items():
        for split, split_rows in splits.items():
            rows = split_rows[is_member[split_rows]]
            if not len(rows):
                continue
            events, own = outcome[rows], None if logits is None else logits[rows]
            row = validation.performance(own, events, models.status)
            results.add("performance", key | {"cohort": cohort, "split": split}, [row])
            if own is not None and split == "validation":
                points = validation.calibration_points(
                    own, events, cases.codes[rows], cases.procedure_codes
                )
                results.add("calibration", key | {"cohort": cohort}, points)


def _report(population: Population, patients: PatientTerms, statuses: dict[str, str]) -> None:
    name = f"Surgical risk, {population.model_id} model"
    if not population.is_member.any():
        log.info("%s: no case has one of its codes.", name)
        return
    for status in sorted(set(statuses.values())):
        outcomes = [outcome_id for outcome_id in statuses if statuses[outcome_id] == status]
        verdict = "fitted" if status == "ok" else f"not fitted ({status})"
        log.info("%s: %s: %s.", name, verdict, ", ".join(outcomes))
    used = {term.predictor_id for term in patients.terms}
    unused = [each.predictor_id for each in population.predictors if each.predictor_id not in used]
    if unused and "ok" in statuses.values():
        log.info("%s: left out, for too little data: %s.", name, ", ".join(unused))
