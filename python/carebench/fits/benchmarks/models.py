"""One model fitted to one population. Everything here counts successes, so higher is better."""

from dataclasses import dataclass, field
from typing import Self

import pyarrow as pa

from carebench.fits.benchmarks.covariates import Attributes, terms
from carebench.settings import Settings
from carebench.stats.arrays import Mask
from carebench.stats.benchmarks import (
    Check,
    Counts,
    NotConverged,
    Posterior,
    Summary,
    Target,
    check,
    integrate,
    sample,
    summarise,
    targets,
)

# With fewer providers than this for each term, the covariates leave no measure of sigma.
PROVIDERS_PER_TERM = 5


@dataclass(frozen=True)
class Model:
    distribution: str = "normal"
    covariates: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " + ".join([self.distribution, *self.covariates])


@dataclass(frozen=True)
class Fit:
    """`summary` is in the order of the providers that were passed."""

    engine: str
    term_names: list[str]
    counts: Counts
    posterior: Posterior
    summary: Summary
    targets: list[Target]
    checks: dict[str, Check]

    @classmethod
    def of(
        cls, model: Model, providers: pa.Table, attributes: Attributes, settings: Settings
    ) -> Self | Failure:
        names = ("successes_lower", "successes_upper", "denominator")
        low, high, n = (providers[name].to_numpy() for name in names)
        found = terms(model.covariates, providers["provider_id"].to_numpy(), n, attributes)
        is_richer = model.distribution != "normal" or bool(found)
        engine = "pymc" if is_richer or settings.benchmark_engine == "pymc" else "exact"
        counts = Counts.of(low, high, n, *found.values())
        if not counts.is_informative:
            return Failure(engine, "too_little_information")
        if len(n) < PROVIDERS_PER_TERM * (len(found) + 1):
            return Failure(engine, "too_many_covariates")
        try:
            posterior = (
                sample(counts, model.distribution) if engine == "pymc" else integrate(counts)
            )
        except NotConverged as failure:
            return Failure(engine, "not_converged", failure.diagnostics)
        summary = summarise(counts, posterior)
        benchmarks = targets(counts, posterior, summary, settings.benchmark_percentiles)
        return cls(
            engine, [*found], counts, posterior, summary, benchmarks, check(counts, posterior)
        )

    def verdicts(self) -> dict[tuple[float, str], Mask]:
        """Who meets each benchmark, by percentile and method, on the estimator of the same name."""
        estimates = {"pm": self.summary.mean, "hist": self.summary.histogram_estimate}
        return {(t.percentile, t.method): estimates[t.method] >= t.rate for t in self.targets}


@dataclass(frozen=True)
class Failure:
    engine: str
    status: str
    diagnostics: dict[str, float] = field(default_factory=dict)
