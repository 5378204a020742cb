"""How two models' risks differ on the same cases (Pencina, Stat Med 2008;27:157 and 2011;30:11).

Every row stands for `counts` cases, and there must be at least two cases of each outcome.
"""

import numpy as np

from carebench.stats.arrays import Floats, Mask
from carebench.stats.evaluation.estimate import Estimate

# Risks that differ by less than this share are the same risk, reached by another path.
_ROUNDING = 1e-9


def nri(risks: Floats, baseline: Floats, is_event: Mask, counts: Floats) -> Estimate:
    """The category-free net reclassification improvement, from -2 to 2:

    P(up | event) - P(down | event) + P(down | non-event) - P(up | non-event)
    """
    change = risks - baseline
    return _contrast(np.sign(change) * (np.abs(change) > _ROUNDING * baseline), is_event, counts)


def idi(risks: Floats, baseline: Floats, is_event: Mask, counts: Floats) -> Estimate:
    """The integrated discrimination improvement: events' mean rise in risk minus non-events'."""
    return _contrast(risks - baseline, is_event, counts)


def nagelkerke_r2(risks: Floats, is_event: Mask, counts: Floats) -> float:
    """(1 - exp(2 (L0 - L))) / (1 - exp(2 L0)), from mean log-likelihoods (Biometrika 1991;78:691).

    L0 gives every case the observed rate. On held-out cases a model can do worse, and go below 0.
    """
    total = counts.sum()
    rate = counts @ is_event / total
    null = rate * np.log(rate) + (1 - rate) * np.log1p(-rate)
    likelihoods = np.maximum(np.where(is_event, risks, 1 - risks), np.finfo(float).eps)
    return float(np.expm1(2 * (null - counts @ np.log(likelihoods) / total)) / np.expm1(2 * null))


def _contrast(values: Floats, is_event: Mask, counts: Floats) -> Estimate:
    events = Estimate.of_mean(values[is_event], counts[is_event])
    others = Estimate.of_mean(values[~is_event], counts[~is_event])
    return Estimate(events.value - others.value, events.variance + others.variance)
