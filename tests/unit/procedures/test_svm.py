import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.special import expit
from sklearn.svm import LinearSVC

from carebench.demo.procedure_codes import simulate_procedures
from carebench.stats.evaluation.discrimination import auc
from carebench.stats.procedures.svm import cpt_svm, radial_features, svm_weights, text_svm
from carebench.stats.procedures.tally import Tally
from carebench.stats.procedures.words import count_tokens, words


def draw(logits, case_count, shares=None):
    random = np.random.default_rng(1)
    codes = random.choice(len(logits), case_count, p=shares)
    events = (random.random(case_count) < expit(logits[codes])).astype(float)
    return codes, events, Tally.of(codes, events, np.arange(case_count) % 5, len(logits))


@pytest.fixture(scope="module")
def procedures():
    procedures = simulate_procedures(200, np.random.default_rng(0))
    descriptions = procedures.table["procedure_description"].to_pylist()
    return procedures, count_tokens(descriptions, words).matrix


@pytest.mark.parametrize("cost", [0.01, 1])
def test_the_count_weighted_fit_equals_the_fit_on_all_rows(procedures, cost):
    truth, features = procedures
    codes, events, tally = draw(truth.effects - 3, 5000, truth.shares)
    on_rows = LinearSVC(C=cost, class_weight="balanced", dual=False, tol=1e-9)
    expected = on_rows.fit(features[codes], events).coef_[0]
    assert np.abs(expected).max() > 0.3
    # The optimum is unique, so only the solver's stopping rule can part them.
    assert_allclose(svm_weights(features, *tally.totals, cost), expected, atol=1e-3)


def test_cross_validation_lowers_c_where_rare_words_would_be_memorised(procedures):
    truth, features = procedures
    _, _, tally = draw(truth.effects - 3, 3000)
    svm = text_svm(features, tally)
    assert svm.cost < 1
    assert np.corrcoef(svm.scores, truth.effects)[0, 1] > 0.6


def test_c_stays_1_unless_another_is_better():
    _, _, tally = draw(np.array([-3.0, 0]), 2000)
    assert text_svm(csr_array(np.eye(2)), tally).cost == 1


def test_a_fold_that_holds_every_event_is_no_error():
    tally = Tally(np.full((2, 2), 50.0), np.array([[0.0, 0], [1, 30]]))
    svm = text_svm(csr_array(np.eye(2)), tally)
    assert svm.scores[0] < svm.scores[1]
    assert np.isfinite(svm.held_out).all()


@pytest.mark.parametrize("width", [3, 100, 3000])
def test_radial_features_give_the_radial_kernel(width):
    numbers = 44140 + np.random.default_rng(0).normal(0, 3 * width, 300).round()
    features = radial_features(numbers, width)
    kernel = np.exp(-((numbers[:, None] - numbers) ** 2) / (2 * width**2))
    assert_allclose((features @ features.T).toarray(), kernel, atol=1e-4)


def test_the_width_follows_how_far_risk_carries_along_the_codes():
    numbers = np.arange(10_000, 16_000, 5.0)
    widths = []
    for period in (200, 6000):
        logits = 1.2 * np.sin(2 * np.pi * numbers / period) - 2
        svm = cpt_svm(numbers, draw(logits, 4000)[2])
        assert auc(svm.scores, logits > -2) > 0.9
        widths.append(svm.width)
    assert widths[0] <= 30 < 300 <= widths[1]


def test_a_code_that_is_no_number_has_no_score_and_moves_no_other():
    numbers = np.array([10_000, 10_020, 40_000, np.nan])
    _, _, tally = draw(np.array([-2.0, -1, -3, 2]), 2000)
    scores = cpt_svm(numbers, tally).scores
    assert np.isnan(scores[3])
    without = cpt_svm(numbers[:3], Tally(tally.cases[:, :3], tally.events[:, :3]))
    assert_allclose(scores[:3], without.scores)
