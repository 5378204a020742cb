"""The lme4 figures are from version 1.1.31: glmer(..., family = binomial, control = glmerControl(
optimizer = "bobyqa", tolPwrss = 1e-12)), with standard errors from vcov(use.hessian = FALSE).
"""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_expit

from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.laplace import FitError, fit_logistic
from support.reference import shared


def fit_frame(frame, outcome, columns, group):
    return fit_logistic(
        DesignMatrix.of(frame[columns].to_numpy(float)),
        frame[outcome].to_numpy(float),
        groups=pd.factorize(frame[group], sort=True)[0],
        prior_sd=np.inf,
    )


def simulate(seed, size=600, group_count=12, group_sd=0.7, intercept=-1.0):
    random = np.random.default_rng(seed)
    columns, groups = random.normal(size=(size, 2)), random.integers(group_count, size=size)
    logits = intercept + columns @ [0.8, -0.4] + random.normal(0, group_sd, group_count)[groups]
    return columns, (random.random(size) < expit(logits)).astype(float), groups


def test_matches_lme4_on_hospitals():
    stays = pd.read_csv(shared("data/medpar/medpar.csv"))
    fit = fit_frame(stays, "died", ["age80", "type2", "type3", "hmo", "white"], "provnum")
    assert_allclose(
        fit.coefficients, [-1.21950, 0.65093, 0.38097, 0.67141, 0.07057, 0.30482], atol=2e-4
    )
    assert_allclose(
        fit.standard_errors, [0.21346, 0.12909, 0.14755, 0.23031, 0.15473, 0.21131], atol=2e-4
    )
    assert_allclose(fit.group_effects[:3], [-0.04851, -0.04443, 0.01455], atol=2e-4)
    assert_allclose([fit.group_sd, fit.log_likelihood], [0.18162, -940.3377], atol=2e-4)


def test_matches_lme4_on_many_small_groups():
    """icu_days > 0 ~ male + emop + preop_htn + preop_dm + (1 | dx): 1,038 groups, median size 1."""
    cases = pd.read_csv(shared("data/vitaldb/clinical_data.csv"))
    cases = cases.assign(icu=cases["icu_days"] > 0, male=cases["sex"] == "M")
    fit = fit_frame(cases, "icu", ["male", "emop", "preop_htn", "preop_dm"], "dx")
    assert_allclose(fit.coefficients, [-3.31061, 0.48404, 1.08108, 0.32236, 0.35357], atol=5e-4)
    assert_allclose(fit.standard_errors, [0.14336, 0.09484, 0.12926, 0.09335, 0.12893], atol=5e-4)
    assert_allclose([fit.group_sd, fit.log_likelihood], [2.67455, -2309.5687], atol=5e-4)


def test_matches_a_direct_maximisation_with_prior_offset_and_ungrouped_rows():
    columns, events, groups = simulate(1, size=200, group_count=5, group_sd=1.0)
    groups[:30], offset, prior_sd = -1, np.linspace(-1, 1, 200), np.array([0.3, 2.0])

    def objective(parameters):
        fixed, variance = offset + parameters[0] + columns @ parameters[1:3], parameters[3] ** 2

        def joint(effect, rows):
            signed = (2 * events[rows] - 1) * (fixed[rows] + effect)
            return effect**2 / (2 * variance) - log_expit(signed).sum()

        total = joint(0, groups < 0) + np.sum((parameters[1:3] / prior_sd) ** 2) / 2
        for rows in groups == np.arange(5)[:, None]:
            mode = minimize_scalar(joint, args=(rows,), tol=1e-10)
            risks = expit(fixed[rows] + mode.x)
            total += mode.fun + np.log1p(variance * risks @ (1 - risks)) / 2
        return total

    direct = minimize(objective, [0, 0, 0, 1.0], method="BFGS", options={"eps": 1e-5})
    design = DesignMatrix.of(columns)
    fit = fit_logistic(design, events, groups=groups, offset=offset, prior_sd=prior_sd)
    assert_allclose([*fit.coefficients, fit.group_sd], direct.x, atol=2e-3)


def test_profiles_counts_and_a_warm_start_change_nothing():
    columns, events, groups = simulate(2)
    columns = np.round(columns)
    plain = fit_logistic(DesignMatrix.of(columns), events, groups=groups)

    profiles, index = np.unique(columns[:, :1], axis=0, return_inverse=True)
    design = DesignMatrix.of_profiles(profiles, index, columns[:, 1:])
    cells, cell = np.unique(np.column_stack([columns, groups]), axis=0, return_inverse=True)
    elsewhere = fit_logistic(design, 1 - events, groups=groups)
    for fit in [
        fit_logistic(design, events, groups=groups),
        fit_logistic(design, events, groups=groups, start=elsewhere),
        fit_logistic(
            DesignMatrix.of(cells[:, :2]),
            np.bincount(cell, events),
            trials=np.bincount(cell).astype(float),
            groups=cells[:, 2].astype(int),
        ),
    ]:
        assert_allclose(fit.coefficients, plain.coefficients, atol=1e-4)
        assert_allclose(fit.covariance, plain.covariance, atol=1e-5)
        assert_allclose(fit.group_effects, plain.group_effects, atol=1e-4)


@pytest.mark.parametrize("groups", [None, np.zeros(100, dtype=int), np.arange(100) % 2])
def test_one_hospital_or_identical_hospitals_give_the_two_by_two_table(groups):
    exposed = np.repeat([0.0, 1.0], [60, 40])
    events = np.repeat([1.0, 0, 1, 0], [10, 50, 20, 20])
    fit = fit_logistic(DesignMatrix.of(exposed[:, None]), events, groups=groups, prior_sd=np.inf)
    assert fit.group_sd == 0
    assert not fit.group_effects.any()
    assert_allclose(fit.coefficients, np.log([10 / 50, 5]), atol=1e-4)
    assert fit.standard_errors[1] == pytest.approx(np.sqrt(1 / 10 + 1 / 50 + 2 / 20), abs=1e-4)


def test_three_ventilated_patients_who_all_die():
    _, events, groups = simulate(3)
    ventilated = np.isin(np.arange(len(events)), np.flatnonzero(events)[:3]).astype(float)
    design = DesignMatrix.of(ventilated[:, None])
    assert 1 < fit_logistic(design, events, groups=groups).coefficients[1] < 5
    with pytest.raises(FitError):
        fit_logistic(design, events, groups=groups, prior_sd=np.inf)


def test_no_events_is_an_error():
    with pytest.raises(FitError, match="every outcome is the same"):
        fit_logistic(DesignMatrix.of(np.empty((50, 0))), np.zeros(50))


@pytest.mark.parametrize("group_sd", [0, 0.3, 1.5, 4])
@pytest.mark.parametrize("group_count", [2, 30, 600])
def test_converges_on_hard_shapes(group_sd, group_count):
    for seed in range(5):
        columns, events, groups = simulate(seed, 1500, group_count, group_sd, intercept=-3.5)
        design = DesignMatrix.of(columns)
        fit, plain = fit_logistic(design, events, groups=groups), fit_logistic(design, events)
        assert np.isfinite(fit.group_effect_errors).all()
        # The plain model is the special case of no variance. The slack is the prior's share.
        assert fit.log_likelihood > plain.log_likelihood - 0.01


def test_sparse_groups_keep_wide_intervals_and_a_floor_on_their_spread_is_obeyed():
    design, groups = DesignMatrix.of(np.empty((400, 0))), np.arange(400) % 10
    events = (np.arange(400) < 20).astype(float)
    fit = fit_logistic(design, events, groups=groups)
    assert fit.group_sd == 0
    assert (fit.group_effect_errors > 0.2).all()
    assert fit_logistic(design, events, groups=groups, min_group_sd=0.3).group_sd == pytest.approx(
        0.3
    )
