import numpy as np
import pytest
from scipy.stats import mannwhitneyu

from carebench.stats.evaluation.discrimination import auc


def test_equals_mann_whitney_with_ties_and_weights():
    random = np.random.default_rng(0)
    is_event, weights = random.random(300) < 0.3, random.integers(4, size=300)
    scores = random.integers(5, size=300) + is_event
    events, others = (np.repeat(scores[rows], weights[rows]) for rows in (is_event, ~is_event))
    expected = mannwhitneyu(events, others).statistic / len(events) / len(others)
    assert auc(scores, is_event, weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scores", "is_event", "expected"),
    [([1, 1], [0, 1], 0.5), ([2, 1], [0, 1], 0), ([1, 2], [1, 1], None), ([], [], None)],
)
def test_ties_backward_scores_and_a_single_class(scores, is_event, expected):
    assert auc(scores, is_event) == expected
