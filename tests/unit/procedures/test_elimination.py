import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression

from carebench.stats.regression.block_design import BlockDesign
from carebench.stats.regression.elimination import Elimination


def eliminate(columns, events, owners):
    design = BlockDesign.of((columns, np.arange(len(events))))
    return Elimination(design, events, owners, np.full(len(owners), np.inf))


def refit_at_every_step(columns, events, owners):
    """The textbook procedure on scikit-learn's fit: the predictors kept, with their p values."""
    while True:
        model = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)
        risks = model.fit(columns, events).predict_proba(columns)[:, 1]
        matrix = np.column_stack([columns, np.ones(len(events))])
        covariance = np.linalg.inv(matrix.T * risks * (1 - risks) @ matrix)
        p_values = {}
        for owner in set(owners):
            own = np.flatnonzero(owners == owner)
            slopes = model.coef_[0, own]
            statistic = slopes @ np.linalg.inv(covariance[np.ix_(own, own)]) @ slopes
            p_values[owner] = chi2.sf(statistic, len(own))
        worst = max(p_values, key=p_values.get)
        if p_values[worst] <= 0.05:
            return p_values
        columns, owners = columns[:, owners != worst], owners[owners != worst]


def test_the_wald_test_of_a_whole_predictor_matches_r():
    # From glm(y ~ factor(level) + b, family = binomial): b' V⁻¹ b, and the summary's p for b.
    rows = np.arange(300)
    events = (rows * 37 % 101 < 23).astype(float)
    b = rows * 11 % 13 // 2 + 2 * events * (rows % 4 < 2)
    columns = np.column_stack([np.eye(5)[rows * 7 % 5, 1:], b])
    elimination = eliminate(columns, events, ["level"] * 4 + ["b"])
    level, slope = elimination.tests(elimination.full())
    assert (level.statistic, level.degrees_of_freedom) == (pytest.approx(1.8118038, rel=1e-3), 4)
    assert slope.p_value == pytest.approx(0.00123635, rel=1e-3)


@pytest.mark.parametrize(("seed", "size"), [*enumerate([2000] * 8), (8, 400), (9, 50_000)])
def test_it_keeps_what_refitting_at_every_step_keeps(seed, size):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(size, 14)) + random.normal(size=(size, 1)) / 2
    owners = np.array(list("aabcddefgghijk"))
    logits = columns[:, :6] @ [0.6, 0, 0.3, 0.15, 0.1, 0.1] - 2
    events = (random.random(size) < expit(logits)).astype(float)
    elimination = eliminate(columns, events, owners)
    model = elimination.reduce(elimination.full())
    kept = {test.predictor: test.p_value for test in elimination.tests(model)}
    assert kept == pytest.approx(refit_at_every_step(columns, events, owners), abs=1e-4)
    assert {test.predictor for test in model.dropped} == {*owners} - {*kept}


def test_with_nothing_significant_the_intercept_is_left():
    columns, events = np.tile([[0.0], [1]], (40, 1)), np.repeat([0.0, 0, 0, 1], 20)
    elimination = eliminate(columns, events, ["noise"])
    model = elimination.reduce(elimination.full())
    assert model.coefficients == pytest.approx([np.log(1 / 3), 0], abs=1e-4)
