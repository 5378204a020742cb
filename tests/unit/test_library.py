"""The functions for notebooks. `test_package` compares their marts with a build's."""

import subprocess
import sys

import pandas as pd
import pytest

import carebench
from support.reference import shared


@pytest.fixture
def deaths():
    hospitals = pd.read_csv(shared("data/bugs-surgical/surgical.csv"))
    names = {"hospital": "Provider ID", "deaths": "numerator", "operations": "denominator"}
    return (
        hospitals.rename(columns=names).groupby("Provider ID")[["numerator", "denominator"]].sum()
    )


def test_benchmarks_of_a_grouped_frame_agree_with_jags(deaths):
    given = deaths.copy()
    marts = carebench.benchmarks(deaths, direction="lower", benchmark_percentiles=75)
    expected = pd.read_csv(shared("expected/bugs-surgical.provider_estimates.csv"))
    estimates = marts.provider_estimates.set_index("provider_id").posterior_mean
    assert estimates[expected.provider_id].tolist() == pytest.approx(
        expected.posterior_mean.tolist(), abs=5e-4
    )
    assert set(marts.provider_benchmarks.percentile) == {75}
    assert "provider_estimates: 12 rows" in repr(marts)
    pd.testing.assert_frame_equal(deaths, given)


def test_bad_rows_stop_it_or_are_warned_of():
    rows = pd.DataFrame(
        {
            "provider_id": [1, "01", 2.5, None],
            "measure_id": pd.Categorical(["SEP_1"] * 4),
            "numerator": [1, 2.0, 7.5, 1],
            "denominator": pd.array([10] * 4, "Int64"),
        }
    )
    with pytest.raises(carebench.BuildError, match="2 of 4 provider_measures rows were rejected"):
        carebench.benchmarks(rows)
    with pytest.warns(UserWarning, match="1 rejected: (not a whole number|missing value)"):
        marts = carebench.benchmarks(rows, max_rejected_rate=0.5)
    assert sorted(marts.provider_estimates.provider_id) == ["01", "1"]


def test_a_program_sees_our_warnings_and_its_own():
    """In a process of its own, since pytest catches warnings before they could be lost."""
    script = """import warnings, pandas, carebench
rows = pandas.DataFrame({"provider_id": [1, 2], "numerator": [1, 99], "denominator": 50})
carebench.benchmarks(rows, direction="lower", max_rejected_rate=0.5)
warnings.warn("my own")"""
    shown = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert "1 rejected" in shown
    assert "UserWarning: my own" in shown


def test_supplied_standards_alone_give_points():
    scores = pd.DataFrame(
        {"provider_id": ["a", "b"], "performance": [0.9, 0.7], "threshold": 0.75, "benchmark": 0.95}
    )
    points = carebench.benchmarks(provider_scores=scores, direction="higher").provider_points
    # 9 * (0.9 - 0.75) / (0.95 - 0.75) + 0.5 is 7.25.
    assert points.set_index("provider_id").achievement_points.to_dict() == {"a": 7, "b": 0}


def test_a_path_is_not_taken_for_a_frame():
    with pytest.raises(TypeError, match="must be a pandas DataFrame, not str"):
        carebench.benchmarks("rates.csv")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({}, "no column measure_id"),
        ({"direction": "lower", "percentiles": [90]}, "no setting called percentiles"),
        ({"direction": "lower", "hospitals": pd.DataFrame()}, "hospitals is not a feed or seed"),
        ({"direction": "lower", "measures": pd.DataFrame()}, "not both"),
    ],
)
def test_a_wrong_call_says_what_is_wrong(deaths, keywords, message):
    with pytest.raises(carebench.BuildError, match=message):
        carebench.benchmarks(deaths, **keywords)
