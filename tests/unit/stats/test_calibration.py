import numpy as np
import pytest
from scipy.special import expit

from carebench.stats.evaluation import calibration

random = np.random.default_rng(0)
LOGITS = random.normal(-2, 1.2, 100_000)
EVENTS = (random.random(100_000) < expit(LOGITS)).astype(float)


def test_slope_and_intercept_undo_a_known_distortion():
    # Three standard errors each.
    assert calibration.calibration_slope(2 * LOGITS, EVENTS) == pytest.approx(0.5, abs=0.015)
    shift = calibration.calibration_intercept(LOGITS - 1, EVENTS)
    assert shift == pytest.approx(1, abs=0.03)
    assert expit(LOGITS - 1 + shift).sum() == pytest.approx(EVENTS.sum(), rel=1e-9)


def test_no_slope_for_constant_or_perfect_predictions():
    events = np.array([0.0, 0, 1, 1])
    assert calibration.calibration_slope(np.full(4, -1.3), events) is None
    assert calibration.calibration_slope(np.array([-2.0, -1, 1, 2]), events) is None


def test_brier_scores():
    events = np.array([0.0, 0, 0, 1])
    assert calibration.brier_score(np.array([0, 0.5, 0.5, 0.5]), events) == 0.75 / 4
    assert calibration.null_brier_score(events) == calibration.brier_score(np.full(4, 0.25), events)


def test_groups_hold_equal_events_and_keep_ties_together():
    groups = calibration.equal_event_groups(expit(LOGITS), EVENTS, 10)
    counts = np.bincount(groups, EVENTS)
    assert len(counts) == 10
    assert np.ptp(counts) <= 1
    assert (np.diff(groups[np.argsort(LOGITS)]) >= 0).all()
    assert not calibration.equal_event_groups(np.full(100_000, 0.2), EVENTS, 10).any()
