"""The checks of fit, on populations whose true distribution is known."""

import numpy as np
import pytest
from scipy.stats import lmoment

from carebench.stats.benchmarks import Counts, check, checks, implausible, integrate
from support.benchmarks import as_counts, fit_table, providers


def failed(counts):
    return {name for name, found in check(counts, integrate(counts)).items() if found.is_failed}


@pytest.mark.parametrize(
    ("population", "is_rounded"),
    [
        pytest.param((12, -2, 0.5, (20, 800)), False, id="few"),
        pytest.param((100, 3, 1.2, (5, 300)), False, id="many at 100%"),
        pytest.param((100, 1, 0, (10, 500)), False, id="alike"),
        pytest.param((150, -4, 0.7, (50, 3_000)), True, id="rare and rounded"),
    ],
)
def test_the_checks_stay_quiet_when_the_model_is_true(population, is_rounded):
    """Six checks at 0.005 fail at most 3% of populations, and 5 of 50 would be a 1 in 60 event."""
    runs = [as_counts(providers(*population, seed), is_rounded=is_rounded) for seed in range(50)]
    assert sum(bool(failed(counts)) or implausible(counts).any() for counts in runs) < 5


@pytest.mark.parametrize("distribution", ["student_t", "beta", "mixture"])
def test_another_distribution_is_flagged_and_named(distribution):
    for seed in range(5):
        fit = fit_table(providers(1_000, 1.8, 0.9, (30, 500), seed, distribution=distribution))
        assert fit["is_poor_fit"]
        assert fit["advice"].endswith(f"Try distribution {distribution} in measures.csv.")


@pytest.mark.parametrize("slope", [-0.2, 0.2])
def test_a_link_with_volume_is_flagged_with_its_sign(slope):
    fit = fit_table(providers(300, 1.2, 0.5, (10, 400), volume_slope=slope))
    [found] = [row for row in fit["checks"] if row["is_failed"]]
    assert found["statistic"] == "volume"
    assert np.sign(found["observed"]) == np.sign(slope)
    assert fit["advice"] == "Try covariate volume in measures.csv."


def test_the_observed_statistics_are_those_of_the_raw_rates():
    table = providers(200, 2, 1.5, (4, 60))
    rates = table.numerator / table.denominator
    found = {row["statistic"]: row for row in fit_table(table)["checks"]}
    assert found["spread"]["observed"] == pytest.approx(rates.std(ddof=0))
    assert found["share_at_0"]["observed"] == (rates == 0).mean()
    assert found["share_at_100"]["observed"] == (rates == 1).mean() > 0.2
    for row in found.values():
        assert row["expected_lower"] <= row["observed"] <= row["expected_upper"]


def test_l_moments_match_scipy():
    values = np.sort(np.random.default_rng(0).exponential(size=30))
    expected = lmoment(values, order=[2, 3, 4], standardize=False)
    assert checks._l_moment_weights(30) @ values == pytest.approx(expected)


def test_row_order_changes_no_check():
    table = providers(80, 1, 0.7, (10, 300))
    assert fit_table(table)["checks"] == fit_table(table[::-1])["checks"]


@pytest.mark.parametrize("is_mirrored", [False, True])
def test_none_of_thousands_is_implausible_and_none_of_ten_is_not(is_mirrored):
    table = providers(100, -2, 0.5, (1_000, 10_000))
    n = np.r_[[5_000] * 12, 10, table.denominator]
    r = np.r_[[0] * 13, table.numerator]
    counts = Counts.of(*[n - r if is_mirrored else r] * 2, n)
    assert np.flatnonzero(implausible(counts)[counts.rows]).tolist() == list(range(12))
