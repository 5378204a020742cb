"""How well a score ranks events above non-events."""

import numpy as np
from numpy.typing import ArrayLike


def auc(scores: ArrayLike, is_event: ArrayLike, weights: ArrayLike | None = None) -> float | None:
    """The c-statistic: the chance that an event outscores a non-event, with ties as half.

    A row stands for `weights` cases. A score that ranks backwards gets less than 0.5. Without
    both events and non-events there is no answer.
    """
    scores, is_event = np.asarray(scores), np.asarray(is_event, dtype=bool)
    weights = np.ones(len(scores)) if weights is None else np.asarray(weights, dtype=float)
    event_weights, other_weights = weights[is_event], weights[~is_event]
    pair_count = event_weights.sum() * other_weights.sum()
    if not pair_count:
        return None
    others, events = scores[~is_event], scores[is_event]
    order = np.argsort(others)
    others, cumulative = others[order], np.append(0, np.cumsum(other_weights[order]))
    below = cumulative[np.searchsorted(others, events, side="left")]
    through = cumulative[np.searchsorted(others, events, side="right")]
    return float(event_weights @ (below + through) / 2 / pair_count)
