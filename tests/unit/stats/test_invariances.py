"""What must not change when cases are shuffled, mirrored or each counted twice."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

from carebench.stats.benchmarks import Counts, integrate, summarise
from carebench.stats.evaluation import calibration
from carebench.stats.evaluation.discrimination import auc
from carebench.stats.evaluation.reclassification import idi, nagelkerke_r2, nri
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import fit_logistic
from support.benchmarks import providers

FEW = settings(max_examples=15)
SEEDS = st.integers(0, 2**32)


def cases(seed):
    """Predictors with ties, hospitals, outcomes, and a shuffled order."""
    random = np.random.default_rng(seed)
    size = random.integers(200, 600)
    columns, groups = random.normal(size=(size, 2)).round(1), random.integers(8, size=size)
    logits = random.uniform(-1.5, 1.5) + columns @ [0.8, -0.5] + np.linspace(-1, 1, 8)[groups]
    events = (random.random(size) < expit(logits)).astype(float)
    return columns, groups, events, random.permutation(size)


def performance(columns, events):
    logits, counts, is_event = columns[:, 0], np.ones(len(events)), events == 1
    risks, baseline = expit(logits), expit(columns[:, 1])
    return [
        auc(logits, is_event),
        calibration.brier_score(risks, events),
        calibration.calibration_slope(logits, events),
        abs(calibration.calibration_intercept(logits, events)),
        nri(risks, baseline, is_event, counts).value,
        idi(risks, baseline, is_event, counts).value,
        nagelkerke_r2(risks, is_event, counts),
    ]


@FEW
@given(SEEDS)
def test_measures_of_performance_ignore_order_mirroring_and_doubling(seed):
    columns, _, events, order = cases(seed)
    expected = pytest.approx(performance(columns, events), abs=1e-6)
    twice = np.tile(order, 2)
    assert performance(columns[order], events[order]) == expected
    assert performance(-columns, 1 - events) == expected
    assert performance(columns[twice], events[twice]) == expected


@FEW
@given(SEEDS)
def test_a_hospital_model_ignores_order_and_mirrors(seed):
    """The tolerance is the optimiser's, and a hundredth of a standard error."""
    columns, groups, events, order = cases(seed)
    fit = fit_logistic(DesignMatrix.of(columns), events, groups=groups)
    shuffled = fit_logistic(DesignMatrix.of(columns[order]), events[order], groups=groups[order])
    mirrored = fit_logistic(DesignMatrix.of(columns), 1 - events, groups=groups)
    for other, sign in ((shuffled, 1), (mirrored, -1)):
        assert_allclose(sign * other.coefficients, fit.coefficients, atol=1e-3)
        assert_allclose(sign * other.group_effects, fit.group_effects, atol=1e-3)
        assert_allclose(other.standard_errors, fit.standard_errors, atol=1e-3)


@FEW
@given(SEEDS)
def test_doubled_cases_keep_the_coefficients_and_halve_their_variance(seed):
    columns, _, events, order = cases(seed)
    once, twice = (
        fit_logistic(DesignMatrix.of(columns[rows]), events[rows], prior_sd=np.inf)
        for rows in (order, np.tile(order, 2))
    )
    assert_allclose(twice.coefficients, once.coefficients, atol=1e-4)
    assert_allclose(2 * twice.covariance, once.covariance, atol=1e-5)


@FEW
@given(SEEDS, st.floats(-3, 3), st.floats(0.4, 1.5))
def test_doubled_providers_tie_with_their_twins_and_keep_the_benchmarks(seed, mu, sigma):
    """Only the prior's weight and the percentile's place among 400 providers change."""
    table = providers(400, mu, sigma, (30, 500), seed)
    once, twice = (
        summarise(counts, integrate(counts))
        for r, n in (np.tile([table.numerator, table.denominator], k) for k in (1, 2))
        for counts in [Counts.of(r, r, n)]
    )
    spread = once.mean.std()
    assert twice.expected_rank[:400].tolist() == twice.expected_rank[400:].tolist()
    assert_allclose(twice.mean[:400], once.mean, atol=0.03 * spread)
    assert_allclose(twice.expected_rank[:400] - 0.5, 2 * (once.expected_rank - 0.5), atol=2)
    for percentile in (50, 90):
        assert twice.hist(percentile) == pytest.approx(once.hist(percentile), abs=0.03 * spread)
