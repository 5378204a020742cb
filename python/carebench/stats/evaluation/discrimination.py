"""How well a score ranks events above non-events."""

import numpy as np
from numpy.typing import ArrayLike

from carebench.stats.arrays import Floats


def auc(scores: ArrayLike, is_event: ArrayLike, weights: ArrayLike | None = None) -> float | None:
    """The c-statistic: the chance that an event outscores a non-event, with ties as half.

    A row stands for `weights` cases. A score that ranks backwards gets less than 0.5. Without
    both events and non-events there is no answer.
    """
    scores, is_event = np.asarray(scores), np.asarray(is_event, dtype=bool)
    weights = np.ones(len(scores)) if weights is None else np.asarray(weights, dtype=float)
    event_weights, other_weights = weights[is_event], weights[~is_event]
    if not event_weights.sum() * other_weights.sum():
        return None
    outscored, _ = placements(scores[is_event], scores[~is_event], event_weights, other_weights)
    return float(event_weights @ outscored / event_weights.sum())


def placements(
    events: Floats, others: Floats, event_weights: Floats, other_weights: Floats
) -> tuple[Floats, Floats]:
    """The share of non-events below each event's score, and of events above each non-event's."""
    event_order, order = np.argsort(events), np.argsort(others)
    events, others = events[event_order], others[order]
    # Each event counts twice, once before and once after the non-events that it ties with.
    ends = np.array([np.searchsorted(others, events, side) for side in ("left", "right")])
    below = np.append(0, np.cumsum(other_weights[order]))
    steps = np.bincount(ends.ravel(), np.tile(event_weights[event_order], 2), len(below))
    passed = np.cumsum(steps)
    of_events, of_others = np.empty(len(events)), np.empty(len(others))
    of_events[event_order] = below[ends].mean(axis=0) / below[-1]
    of_others[order] = 1 - passed[:-1] / passed[-1]
    return of_events, of_others
