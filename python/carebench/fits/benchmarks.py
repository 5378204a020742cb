"""Fit the hierarchical model to each population, and report it on the measure's own scale."""

import json
import logging
import time
from typing import Any

import numpy as np
import pyarrow as pa

from carebench.settings import Settings
from carebench.stats.benchmarks import (
    Counts,
    NotConverged,
    Summary,
    Target,
    integrate,
    sample,
    summarise,
    targets,
)

log = logging.getLogger(__name__)

PROGRESS_SECONDS = 5
BENCHMARK = pa.struct(
    {
        "percentile": pa.float64(),
        "method": pa.string(),
        "benchmark": pa.float64(),
        "benchmark_lower": pa.float64(),
        "benchmark_upper": pa.float64(),
        "benchmark_sd": pa.float64(),
    }
)
ESTIMATE = pa.struct(
    {
        "provider_id": pa.string(),
        "posterior_mean": pa.float64(),
        "posterior_lower": pa.float64(),
        "posterior_upper": pa.float64(),
        "histogram_estimate": pa.float64(),
        "expected_rank": pa.float64(),
        "posterior_sd": pa.float64(),
    }
)
SCHEMA = pa.schema(
    {
        "population_id": pa.string(),
        "engine": pa.string(),
        "status": pa.string(),
        "diagnostics": pa.string(),
        "mu": pa.float64(),
        "sigma": pa.float64(),
        "benchmarks": pa.list_(BENCHMARK),
        "estimates": pa.list_(ESTIMATE),
    }
)


def fit_populations(observations: pa.Table, settings: Settings) -> pa.Table:
    """One row for each population. One that cannot be fitted gets a status, and stops no other."""
    engine = "pymc" if settings.benchmark_engine == "pymc" else "exact"
    observations = observations.sort_by("population_id")
    populations = observations["population_id"].value_counts().to_pylist()
    if populations and engine == "pymc":
        log.info("Sampling %d populations with PyMC, which must first compile.", len(populations))
    fits, start, reported_at = [], 0, time.monotonic()
    for population in populations:
        providers = observations.slice(start, population["counts"])
        start += len(providers)
        fit = _fit(providers, engine, settings.benchmark_percentiles)
        fits.append({"population_id": population["values"], "engine": engine} | fit)
        if fit["status"] == "not_converged":
            log.warning("The fit of %s did not converge: see model_fits.", population["values"])
        if time.monotonic() - reported_at > PROGRESS_SECONDS:
            log.info("Fitted %d of %d populations.", len(fits), len(populations))
            reported_at = time.monotonic()
    return pa.Table.from_pylist(fits, schema=SCHEMA)


def _fit(providers: pa.Table, engine: str, percentiles: list[float]) -> dict[str, Any]:
    names = ("successes_lower", "successes_upper", "denominator")
    counts = Counts.of(*(providers[name].to_numpy() for name in names))
    if not counts.is_informative:
        return {"status": "too_little_information", "diagnostics": "{}"}
    try:
        posterior = sample(counts) if engine == "pymc" else integrate(counts)
    except NotConverged as failure:
        return {"status": "not_converged", "diagnostics": _as_json(failure.diagnostics)}
    summary = summarise(counts, posterior)
    is_mirrored = providers["direction"][0].as_py() == "lower"
    return {
        "status": "ok",
        "diagnostics": _as_json(posterior.diagnostics),
        "mu": posterior.parameters["mu"] * (-1 if is_mirrored else 1),
        "sigma": posterior.parameters["sigma"],
        "benchmarks": _benchmarks(targets(counts, posterior, summary, percentiles), is_mirrored),
        "estimates": _estimates(providers["provider_id"].to_pylist(), summary, is_mirrored),
    }


def _benchmarks(found: list[Target], is_mirrored: bool) -> list[tuple[Any, ...]]:
    return [
        (
            t.percentile,
            t.method,
            _rate(t.rate, is_mirrored),
            *sorted(_rate(np.array([t.lower, t.upper]), is_mirrored)),
            t.sd,
        )
        for t in found
    ]


def _estimates(ids: list[str], summary: Summary, is_mirrored: bool) -> list[tuple[Any, ...]]:
    ends = (summary.upper, summary.lower) if is_mirrored else (summary.lower, summary.upper)
    rates = _rate(np.array([summary.mean, *ends, summary.histogram_estimate]), is_mirrored)
    return list(
        zip(ids, *rates.tolist(), summary.expected_rank.tolist(), summary.sd.tolist(), strict=True)
    )


def _rate(success_rate: Any, is_mirrored: bool) -> Any:
    return np.clip(1 - success_rate if is_mirrored else success_rate, 0, 1)


def _as_json(diagnostics: dict[str, float]) -> str:
    """JSON has no NaN, which is the R-hat of a chain that never moved."""
    return json.dumps({k: v if np.isfinite(v) else None for k, v in diagnostics.items()})
