"""The benchmark marts on public data, against results computed without this project's code."""

import pandas as pd
import pytest

from carebench.memory.warehouse import open_warehouse
from carebench.settings import Settings
from support.builds import build
from support.reference import ROOT, shared

TOLERANCES = {"raw": 1e-6, "raw_10": 1e-6, "abc": 1e-6, "comp": 1e-6, "pm": 1e-4, "hist": 1e-4}
TOLERANCES |= {"mu": 0.005, "sigma": 0.005, "provider_count": 0}


def build_shared(out, name):
    example = ROOT / "examples" / name
    return build(out, shared(f"data/{name}"), config=example if example.exists() else None)


def expected(name):
    return pd.read_csv(shared(f"expected/{name}.csv"), dtype={"provider_id": str})


def assert_benchmarks_match(result, name):
    reference = expected("benchmarks").query("data == @name").set_index("measure_id")
    benchmarks = result.frame("from provider_benchmarks where percentile = 90")
    actual = benchmarks.pivot(index="measure_id", columns="method", values="benchmark")
    actual = actual.join(result.frame("from populations").set_index("measure_id"))
    assert len(reference) > 1
    for column, tolerance in TOLERANCES.items():
        found = actual.loc[reference.index, column].to_dict()
        assert found == pytest.approx(reference[column].to_dict(), abs=tolerance), column


def assert_estimates_match(estimates, reference, tolerances):
    assert estimates.provider_id.tolist() == reference.provider_id.tolist()
    for column, tolerance in tolerances.items():
        assert (estimates[column] - reference[column]).abs().max(skipna=False) <= tolerance, column


@pytest.fixture(scope="module")
def cms(tmp_path_factory):
    return build_shared(tmp_path_factory.mktemp("cms") / "out", "cms-2025-12")


def test_current_cms_benchmarks(cms):
    assert_benchmarks_match(cms, "cms-2025-12")
    assert cms.rows("select distinct engine, status from model_fits") == [("exact", "ok")]


def test_current_cms_estimates(cms):
    assert_estimates_match(
        cms.frame("from provider_estimates where measure_id = 'OP_23' order by provider_id"),
        expected("cms-2025-12.op_23.provider_estimates"),
        {"numerator": 0, "denominator": 0, "posterior_mean": 1e-4, "histogram_estimate": 1e-3},
    )


def test_a_harm_that_most_hospitals_report_as_zero_keeps_its_benchmarks_and_ranks_nobody(cms):
    assert cms.rows(
        "select unresolved_count, provider_count from populations where measure_id = 'HH_ORAE'"
    ) == [(542, 643)]
    assert cms.rows(
        "select status, count(expected_rank), count(posterior_mean) from provider_estimates "
        "where measure_id = 'HH_ORAE' group by all"
    ) == [("too_coarse", 0, 643)]
    assert cms.rows(
        "select estimator, status, count(met_count) from provider_exceedances "
        "where measure_id = 'HH_ORAE' and percentile = 90 group by all order by all"
    ) == [("hist", "too_coarse", 0), ("pm", "too_coarse", 0), ("raw", "ok", 643)]


def test_too_coarse_a_measure_gives_no_probability_or_rank_interval(cms):
    assert cms.rows(
        "select count(hist_probability), count(pm_probability), count(rank_lower) "
        "from provider_exceedances join provider_estimates using (population_id, provider_id) "
        "where provider_estimates.measure_id = 'HH_ORAE'"
    ) == [(0, 0, 0)]


def test_a_fifth_at_zero_blurs_the_top_tenth_but_not_the_top_half(cms):
    assert cms.rows(
        "select distinct percentile, status from provider_exceedances "
        "where measure_id = 'OP_22' and estimator = 'pm' order by all"
    ) == [(50, "ok"), (90, "too_coarse")]


def test_2009_cms_benchmarks(tmp_path):
    assert_benchmarks_match(build_shared(tmp_path / "out", "cms-2009-extract"), "cms-2009-extract")


def test_twelve_hospitals_against_jags(tmp_path):
    result = build_shared(tmp_path / "out", "bugs-surgical")
    assert_estimates_match(
        result.frame("from provider_estimates order by provider_id"),
        expected("bugs-surgical.provider_estimates"),
        {"posterior_mean": 5e-4, "posterior_lower": 1e-3, "posterior_upper": 1e-3},
    )
    assert result.rows("select mu, sigma from populations") == [
        pytest.approx((-2.565, 0.465), abs=0.005)
    ]


def test_trusts_that_reported_no_breaches_in_april_2020_are_named(caplog):
    with open_warehouse(Settings()) as warehouse:
        warehouse.read(shared("data/nhs-ae"), ROOT / "examples/nhs-ae")
        names = ("provider_estimates", "model_fits", "model_comparisons")
        estimates, fits, comparisons = (warehouse.relation(name).df() for name in names)
    named = estimates[estimates.is_implausible]
    assert named.index.tolist() == estimates.query("numerator == 0").index.tolist()
    assert named.period_start.astype(str).tolist() == ["2020-04-01"] * 14
    assert fits.advice[0].startswith("Check the data of the 14 provider(s)")
    assert "14 provider(s) report an implausible 0% or 100%" in caplog.text
    april = f"population_id == '{fits.fit_id[0]}'"
    rows = comparisons.query(f"{april} and percentile == 90 and method == 'hist'")
    hist = rows.set_index("model").benchmark
    others = estimates.query(f"{april} and numerator > 0").raw_rate
    assert hist["normal"] < 0.001
    # Of 114 trusts, HIST is the 11th best true rate. A raw rate there has an SD of 0.003.
    assert hist["normal, without implausible"] == pytest.approx(sorted(others)[10], abs=0.003)
