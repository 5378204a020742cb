import numpy as np
from numpy.testing import assert_allclose

from carebench.stats.regression.imputation import fit_imputation


def correlated(size, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(size, 1)) + random.normal(size=(size, 4)) + [0, 10, -5, 100]


def test_a_missing_value_is_its_least_squares_prediction():
    terms, counts = correlated(200), np.arange(200) % 3 + 1
    imputation = fit_imputation(terms, counts.astype(float), np.zeros(4, bool))
    cases = np.repeat(terms, counts, axis=0)
    present = np.column_stack([np.ones(len(cases)), cases[:, [0, 2]]])
    predicted = [1, 0.5, -4] @ np.linalg.lstsq(present, cases[:, [1, 3]])[0]

    filled = imputation.fill(np.array([[0.5, np.nan, -4, np.nan], [np.nan] * 4, [1, 2, 3, 4]]))
    expected = [[0.5, predicted[0], -4, predicted[1]], cases.mean(axis=0), [1, 2, 3, 4]]
    assert_allclose(filled, expected, atol=1e-5)


def test_an_indicator_is_clipped_and_a_number_is_not():
    terms = correlated(200)[:, :3]
    terms[:, 1] = terms[:, 1] > 10
    imputation = fit_imputation(terms, np.ones(200), np.array([False, True, False]))
    filled = imputation.fill(np.array([[50, np.nan, np.nan], [-50, np.nan, np.nan]]))
    assert filled[:, 1].tolist() == [1, 0]
    assert filled[0, 2] > terms[:, 2].max()


def test_no_complete_case_and_contradictory_pairs_give_moderate_values():
    value, blank = np.random.default_rng(1).normal(size=100), np.full(100, np.nan)
    terms = np.hstack([[value, value, blank], [blank, value, value], [value, blank, -value]]).T
    filled = fit_imputation(terms, np.ones(300), np.zeros(3, bool)).fill(terms)
    assert np.abs(filled).max() < 2 * np.abs(value).max()
