"""What an analyst should do about a poor fit."""

from carebench.fits.benchmarks.covariates import VOLUME
from carebench.fits.benchmarks.models import Failure, Fit, Model
from carebench.stats.benchmarks import distribution_to_try


def advice(model: Model, plausible: Fit | Failure, implausible_count: int) -> str | None:
    """Implausible providers bend every check, so the model is judged by its fit to the others."""
    steps = []
    if implausible_count:
        steps.append(
            f"Check the data of the {implausible_count} provider(s) that provider_estimates marks "
            "is_implausible."
        )
    if isinstance(plausible, Fit) and any(found.is_failed for found in plausible.checks.values()):
        steps.append(_model_to_try(model, plausible))
    return " ".join(steps) or None


def _model_to_try(model: Model, fit: Fit) -> str:
    shape = distribution_to_try(fit.checks, model.distribution, fit.posterior.parameters["mu"])
    changes = [f"distribution {shape}"] if shape != model.distribution else []
    if fit.checks["volume"].is_failed and VOLUME not in model.covariates:
        changes.append(f"covariate {VOLUME}")
    if changes:
        return f"Try {' and '.join(changes)} in measures.csv."
    return "Try further covariates, or peer groups of providers that are more alike."
