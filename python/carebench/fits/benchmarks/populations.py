"""Fit every population with its measure's model, and with the models that it is compared with."""

import logging
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from carebench.fits.benchmarks.advice import advice
from carebench.fits.benchmarks.covariates import Attributes
from carebench.fits.benchmarks.models import Failure, Fit, Model
from carebench.fits.benchmarks.results import Results
from carebench.fits.benchmarks.schemas import as_table
from carebench.fits.tables import Row
from carebench.settings import Settings
from carebench.stats.benchmarks import implausible

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 5


def fit_populations(
    observations: pa.Table, measures: pa.Table, providers: pa.Table, settings: Settings
) -> pa.Table:
    """One row for each population. One that cannot be fitted gets a status, and stops no other."""
    by_id = {measure["measure_id"]: measure for measure in measures.to_pylist()}
    has_covariates = any(measure["covariates"] for measure in by_id.values())
    attributes = {
        provider["provider_id"]: dict(provider["attributes"] or [])
        for provider in (providers.to_pylist() if has_covariates else [])
    }
    observations = observations.sort_by("population_id")
    populations = observations["population_id"].value_counts().to_pylist()
    fits, start, reported_at = [], 0, time.monotonic()
    for population in populations:
        members = observations.slice(start, population["counts"])
        start += len(members)
        fit = _fit(members, by_id[members["measure_id"][0].as_py()], attributes, settings)
        fits.append({"population_id": population["values"]} | fit)
        if fit["status"] in ("not_converged", "too_many_covariates"):
            log.warning("%s has no model: %s. See model_fits.", population["values"], fit["status"])
        if time.monotonic() - reported_at > PROGRESS_SECONDS:
            log.info("Fitted %d of %d populations.", len(fits), len(populations))
            reported_at = time.monotonic()
    _report_checks([fit for fit in fits if fit["status"] == "ok"])
    return as_table(fits)


def _fit(
    members: pa.Table, measure: dict[str, Any], attributes: Attributes, settings: Settings
) -> Row:
    model = Model(measure["distribution"], tuple(measure["covariates"]))
    ids = members["provider_id"].to_numpy()
    results = Results(ids, measure["direction"] == "lower", settings.benchmark_percentiles)
    everyone = np.ones(len(ids), dtype=bool)
    chosen = Fit.of(model, members, attributes, settings)
    fits = {str(model): (chosen, everyone)}
    others = {Model(), *(replace(model, distribution=name) for name in measure["compare_with"])}
    for other in sorted(others - {model}, key=str):
        fits[str(other)] = Fit.of(other, members, attributes, settings), everyone

    if isinstance(chosen, Failure):
        row = results.failure(chosen)
    else:
        is_implausible = implausible(chosen.counts)[chosen.counts.rows]
        plausible: Fit | Failure = chosen
        if is_implausible.any():
            plausible = Fit.of(model, members.filter(~is_implausible), attributes, settings)
            fits[f"{model}, without implausible"] = plausible, ~is_implausible
        steps = advice(model, plausible, int(is_implausible.sum()))
        row = results.fit(chosen, is_implausible) | {"is_poor_fit": bool(steps), "advice": steps}
    comparisons = [
        compared
        for name, (fit, is_kept) in fits.items()
        for compared in results.comparisons(name, fit, chosen, is_kept)
    ]
    return row | {"model": str(model), "comparisons": comparisons}


def _report_checks(fits: list[Row]) -> None:
    if poor := sum(fit["is_poor_fit"] for fit in fits):
        log.info("%d of %d benchmark models fit poorly: see model_fits.advice.", poor, len(fits))
    flagged = [fit["estimates"]["provider_id"][fit["estimates"]["is_implausible"]] for fit in fits]
    if count := len(set().union(*flagged)):
        log.warning(
            "%d provider(s) report an implausible 0%% or 100%%, and still count in the benchmarks. "
            "See provider_estimates.is_implausible, and model_comparisons for the effect.",
            count,
        )
