"""Reference figures are from R with pROC 1.18.0, on the same cases:

i <- 0:299; y <- as.integer((i * 37) %% 101 < 23)
a <- (i * 7) %% 5 + y * (i %% 3 == 0); b <- ((i * 11) %% 13) %/% 2 + 2 * y * (i %% 4 < 2)
ra <- roc(y, a, direction = "<"); rb <- roc(y, b, direction = "<")
ci.auc(ra); roc.test(rb, ra, method = "delong"); glm(y ~ a + b, family = binomial)
"""

import numpy as np
import pytest

from carebench.stats.evaluation.delong import Placements
from carebench.stats.evaluation.reclassification import idi, nagelkerke_r2, nri
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import fit_logistic

ROWS = np.arange(300)
Y = ROWS * 37 % 101 < 23
A = (ROWS * 7 % 5 + Y * (ROWS % 3 == 0)).astype(float)
B = (ROWS * 11 % 13 // 2 + 2 * Y * (ROWS % 4 < 2)).astype(float)


@pytest.fixture(params=["rows", "counts"])
def cases(request):
    """a, b, the outcomes and the counts: a row a case, or a row for each distinct case."""
    if request.param == "rows":
        return A, B, Y, np.ones(300)
    (a, b, y), counts = np.unique([A, B, Y], axis=1, return_counts=True)
    assert len(counts) < 100
    return a, b, y > 0, counts.astype(float)


@pytest.mark.parametrize(
    ("sign", "expected"),
    [
        (1, [0.588995545517285, 0.514867699233772, 0.663123391800797]),
        (-1, [0.411004454482715, 0.336876608199203, 0.485132300766228]),
    ],
)
def test_the_interval_matches_proc_and_a_backward_score_is_not_flipped(cases, sign, expected):
    a, _, *outcomes = cases
    area = Placements.of(sign * a, *outcomes).auc()
    assert [area.value, *area.interval] == pytest.approx(expected, abs=1e-12)


def test_the_paired_test_matches_proc_with_ties(cases):
    a, b, *outcomes = cases
    gain = Placements.of(b, *outcomes).gain_over(Placements.of(a, *outcomes))
    assert [gain.p_value, *gain.interval] == pytest.approx(
        [0.6161175860797415, -0.0782126749694399, 0.1319801635195372], abs=1e-12
    )


def test_scores_that_rank_alike_do_not_differ(cases):
    a, _, *outcomes = cases
    gain = Placements.of(np.exp(a), *outcomes).gain_over(Placements.of(a, *outcomes))
    assert (gain.value, gain.p_value) == (0, 1)


def test_r2_matches_that_from_the_deviances_of_glm(cases):
    a, b, y, counts = cases
    design = DesignMatrix.of(np.column_stack([a, b]))
    fit = fit_logistic(design, y * counts, trials=counts, prior_sd=np.inf)
    risks = 1 / (1 + np.exp(-design.dot(fit.coefficients)))
    assert nagelkerke_r2(risks, y, counts) == pytest.approx(0.0799369556482515, abs=1e-8)


def test_nri_and_idi_of_a_worked_example():
    # Of 10 events, 6 go up, 3 down and 1 stays. Of 20 others, 5 go up and 15 down.
    is_event, counts = np.array([1, 1, 1, 0, 0], dtype=bool), np.array([6.0, 3, 1, 5, 15])
    baseline, risks = np.full(5, 0.3), np.array([0.5, 0.2, 0.1 + 0.2, 0.4, 0.1])
    net = nri(risks, baseline, is_event, counts)
    assert net.value == pytest.approx((6 - 3) / 10 + (15 - 5) / 20)
    assert net.variance == pytest.approx((0.9 - 0.3**2) / 9 + (1 - 0.5**2) / 19)
    assert idi(risks, baseline, is_event, counts).value == pytest.approx(0.09 + 0.125)
