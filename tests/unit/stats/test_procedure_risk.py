import numpy as np
import pytest
from scipy.special import logit

from carebench.stats.procedures.procedure_risk import fit_codes
from carebench.stats.procedures.tally import Tally

CASES = np.array([5000.0, 5000, 5000, 5000, 2, 0])
EVENTS = np.array([50.0, 250, 500, 1500, 2, 0])


def linear_risks(cases, events):
    return fit_codes(cases, events)[1]


def cross_fit(scorer, codes, events, folds, code_count):
    tally = Tally.of(codes, events, folds, code_count)
    scores = scorer(*tally.totals)
    return scores, tally.cross_fit(scorer, scores)[folds, codes]


def test_a_common_code_keeps_its_rate_and_a_rare_one_shrinks():
    risks = linear_risks(CASES, EVENTS)
    assert risks[:4] == pytest.approx(logit(EVENTS[:4] / 5000), abs=0.05)
    assert risks[0] < risks[5] < risks[4] < 1


def test_a_code_without_cases_follows_what_is_known_of_it():
    known = logit([0.01, 0.05, 0.1, 0.3, 0.5, 0.2])
    _, risks = fit_codes(CASES, EVENTS, known[:, None])
    assert risks[5] == pytest.approx(logit(0.2), abs=0.02)


def test_a_case_is_scored_without_its_own_fold():
    codes, folds = np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2])
    by_code, by_case = cross_fit(
        lambda n, r: 10 * n + r, codes, np.array([1.0, 1, 0, 1, 0]), folds, 3
    )
    assert by_code.tolist() == [32, 21, 0]
    # Without each fold the codes score (10, 21), (22, 10) and (32, 11), before they are centred.
    shifts = np.array([[22, 0], [10, 11], [0, 10]]) @ [3 / 5, 2 / 5]
    assert by_case == pytest.approx([10, 10, 22, 10, 11] + shifts[folds])


def test_folds_alone_make_no_difference_between_cases():
    events, folds = (np.arange(500) < 30).astype(float), np.arange(500) // 20 % 5
    _, by_case = cross_fit(linear_risks, np.zeros(500, dtype=int), events, folds, 1)
    assert by_case == pytest.approx(logit(30 / 500))
