"""A fit as rows for the marts, on the measure's own scale."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carebench.fits.benchmarks.models import Failure, Fit
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Mask
from carebench.stats.benchmarks import Target

METHODS = ("pm", "hist")


@dataclass(frozen=True)
class Results:
    """`is_mirrored` says that lower is better, so that a success is what the rate leaves out."""

    ids: NDArray[Any]
    is_mirrored: bool
    percentiles: list[float]

    def failure(self, failure: Failure) -> Row:
        return vars(failure) | {"diagnostics": _as_json(failure.diagnostics)}

    def fit(self, fit: Fit, is_implausible: Mask) -> Row:
        sign = -1 if self.is_mirrored else 1
        return {
            "engine": fit.engine,
            "status": "ok",
            "diagnostics": _as_json(fit.posterior.diagnostics),
            "mu": sign * fit.posterior.parameters["mu"],
            "sigma": fit.posterior.parameters["sigma"],
            "reliable_denominator": fit.summary.reliable_denominator,
            "benchmarks": [self._benchmark(target) for target in fit.targets],
            "checks": [
                (
                    self._statistic(name),
                    c.observed,
                    c.expected,
                    c.lower,
                    c.upper,
                    c.p_value,
                    c.is_failed,
                )
                for name, c in fit.checks.items()
            ],
            "effects": [
                (term, slope, *sorted(ends))
                for term, (slope, *ends) in zip(
                    fit.term_names, sign * fit.posterior.slopes(), strict=True
                )
            ],
            "estimates": self._estimates(fit) | {"is_implausible": is_implausible},
            "chances": self._chances(fit),
        }

    def comparisons(
        self, name: str, fit: Fit | Failure, chosen: Fit | Failure, is_kept: Mask
    ) -> Iterator[Row]:
        """A row for each percentile and method. `is_kept` marks the providers that `fit` had."""
        model = {"model": name, "is_chosen": fit is chosen, "provider_count": is_kept.sum()}
        found: dict[tuple[float, str], Row] = {}
        if isinstance(fit, Fit):
            failed = [self._statistic(name) for name, c in fit.checks.items() if c.is_failed]
            model["failed_checks"] = ", ".join(sorted(failed))
            before = chosen.verdicts() if isinstance(chosen, Fit) else {}
            for target, (key, meets) in zip(fit.targets, fit.verdicts().items(), strict=True):
                found[key] = self._benchmark(target) | {
                    "meeting_count": meets.sum(),
                    "changed_count": (meets != before[key][is_kept]).sum()
                    if key in before
                    else None,
                    "status": "ok",
                }
        missing = {"status": fit.status if isinstance(fit, Failure) else "too_few_providers"}
        for key in product(self.percentiles, METHODS):
            yield model | {"percentile": key[0], "method": key[1]} | found.get(key, missing)

    def _benchmark(self, target: Target) -> Row:
        rate, *ends = self._rates(target.rate, target.lower, target.upper)
        return {
            "percentile": target.percentile,
            "method": target.method,
            "benchmark": rate,
            "benchmark_lower": min(ends),
            "benchmark_upper": max(ends),
            "benchmark_sd": target.sd,
        }

    def _estimates(self, fit: Fit) -> Row:
        found = fit.summary
        mean, histogram, *ends = self._rates(
            found.mean, found.histogram_estimate, found.lower, found.upper
        )
        return {
            "provider_id": self.ids,
            "posterior_mean": mean,
            "posterior_sd": found.sd,
            "posterior_lower": np.minimum(*ends),
            "posterior_upper": np.maximum(*ends),
            "histogram_estimate": histogram,
            "expected_rank": found.expected_rank,
            "rank_lower": found.rank_lower,
            "rank_upper": found.rank_upper,
            "reliability": found.reliability,
        }

    def _chances(self, fit: Fit) -> Row:
        found = {(t.percentile, t.method): t.probabilities for t in fit.targets}
        missing = np.full(len(self.ids), np.nan)
        return {
            "provider_id": np.tile(self.ids, len(self.percentiles)),
            "percentile": np.repeat(self.percentiles, len(self.ids)),
        } | {
            f"{method}_probability": np.concatenate(
                [found.get((p, method), missing) for p in self.percentiles]
            )
            for method in METHODS
        }

    def _rates(self, *success_rates: Any) -> Floats:
        rates = np.array(success_rates)
        return (1 - rates if self.is_mirrored else rates).clip(0, 1)

    def _statistic(self, name: str) -> str:
        ends = (
            ("all_succeed", "none_succeed") if self.is_mirrored else ("none_succeed", "all_succeed")
        )
        return dict(zip(ends, ("share_at_0", "share_at_100"), strict=True)).get(name, name)


def _as_json(diagnostics: dict[str, float]) -> str:
    """JSON has no NaN, which is the R-hat of a chain that never moved."""
    return json.dumps({k: v if np.isfinite(v) else None for k, v in diagnostics.items()})
