"""The model-based benchmarks, with how sure each is and who truly meets it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtri

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.posterior import INTERVAL, Posterior
from carebench.stats.benchmarks.summary import Summary

# Beyond this many decimals, a probability is the noise of integration.
DECIMALS = 6
SDS_IN_INTERVAL = float(np.ptp(ndtri(INTERVAL)))


@dataclass(frozen=True)
class Target:
    """`probabilities` has each provider's P(θ >= `rate`), in the order passed to `Counts.of`."""

    percentile: float
    method: str
    rate: float
    lower: float
    upper: float
    probabilities: Floats

    @property
    def sd(self) -> float:
        return (self.upper - self.lower) / SDS_IN_INTERVAL


def targets(
    counts: Counts, posterior: Posterior, summary: Summary, percentiles: list[float]
) -> list[Target]:
    """PM at each percentile, and HIST wherever there are enough providers for it.

    U_k estimates the kth smallest true rate, whose posterior gives HIST's interval. PM estimates
    no true rate, so it takes the same margins on the logit scale around its own value.
    """
    orders = [min(summary.hist_order(percentile), len(counts.rows)) for percentile in percentiles]
    intervals = posterior.order_intervals(orders)
    found: list[tuple[float, str, float, float, float]] = []
    for percentile, k, (lower, upper) in zip(percentiles, orders, intervals, strict=True):
        pm, hist, centre = (
            summary.pm(percentile),
            summary.hist(percentile),
            summary.histogram[k - 1],
        )
        ends = np.array([min(lower, centre), max(upper, centre)])
        logits = logit(np.clip([pm, centre, *ends], 1e-15, 1 - 1e-15))
        shifted = expit(logits[0] - logits[1] + logits[2:])
        found.append((percentile, "pm", pm, shifted[0], shifted[1]))
        if hist is not None:
            found.append((percentile, "hist", hist, ends[0], ends[1]))
    probabilities = posterior.probabilities_above(np.array([row[2] for row in found]))
    pairs = zip(found, probabilities.round(DECIMALS)[:, counts.rows], strict=True)
    return [Target(*row, chances) for row, chances in pairs]
