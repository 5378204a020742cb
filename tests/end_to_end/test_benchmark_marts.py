"""The benchmark marts on small measures that are each built to show one behaviour."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from support.benchmarks import providers
from support.builds import build

PERCENTILES = [50, 90, 97.5]
METHODS = ["raw", "raw_10", "abc", "comp", "pm", "hist"]
VERDICTS = [f"meets_{method}" for method in METHODS]
MARTS = [
    "populations",
    "provider_benchmarks",
    "provider_estimates",
    "provider_exceedances",
    "exceedance_counts",
    "benchmark_agreements",
    "performance_distributions",
    "exceedances_by_size",
    "model_checks",
    "model_comparisons",
]


def counts(*pairs):
    table = pd.DataFrame(pairs, columns=["numerator", "denominator"])
    return table.assign(provider_id=[f"P{number:02}" for number in range(len(table))])


def simulated(*arguments):
    return providers(*arguments)[["provider_id", "numerator", "denominator"]]


CARE = pd.concat([counts((0, 12), (12, 12), (0, 0)), simulated(58, 1.2, 0.8, (5, 150))])
MEASURES = {
    "care": CARE,
    "harm": CARE.assign(numerator=CARE.denominator - CARE.numerator),
    "rounded": providers(40, 0.5, 0.6, (50, 9_000)).drop(columns=["numerator", "true_rate"]),
    "topped_out": counts(*[(20, 20)] * 4, *[(r, 20) for r in range(12, 20)]),
    "tiny": counts((1, 2), (3, 4), (5, 5)),
    "alone": counts((7, 20)),
}


def write(folder, measures, *, is_shuffled=False):
    folder.mkdir()
    rows = pd.concat(table.assign(measure_id=name) for name, table in measures.items())
    rows = rows.sample(frac=1, random_state=0) if is_shuffled else rows
    rows.convert_dtypes().to_csv(folder / "provider_measures.csv", index=False)
    lines = [f"{name},{'lower' if name == 'harm' else 'higher'}\n" for name in measures]
    (folder / "measures.csv").write_text("measure_id,direction\n" + "".join(lines))
    return folder


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marts")
    data = write(folder / "data", MEASURES)
    return build(folder / "out", data, command="build", benchmark_percentiles=PERCENTILES)


def read(result, mart, measure_id):
    return result.frame(f"from {mart} where measure_id = '{measure_id}'")


def test_direct_benchmarks_match_a_plain_calculation(marts):
    table = CARE.query("denominator > 0").eval("rate = numerator / denominator")
    table = table.eval("apf = (numerator + 1) / (denominator + 2)").sort_values("apf")[::-1]
    large = table.query("denominator >= 10").rate
    actual = read(marts, "provider_benchmarks", "care").set_index(["percentile", "method"])
    for percentile in PERCENTILES:
        enough = table.denominator.cumsum() * 100 >= (100 - percentile) * table.denominator.sum()
        top = table[table.apf >= table.apf[enough].iloc[0]]
        assert actual.benchmark[percentile][METHODS[:4]].tolist() == pytest.approx(
            [
                table.rate.quantile(percentile / 100),
                large.quantile(percentile / 100),
                top.numerator.sum() / top.denominator.sum(),
                large.nlargest(int(np.ceil((100 - percentile) * len(large) / 100))).mean(),
            ]
        )


def test_table_1_describes_the_population(marts):
    table = CARE.query("denominator > 0")
    rates, sizes = table.numerator / table.denominator, table.denominator
    row = read(marts, "populations", "care").iloc[0]
    assert row[["provider_count", "mean_rate", "p10_rate", "p50_rate", "p90_rate"]].tolist() == (
        pytest.approx([60, rates.mean(), *rates.quantile([0.1, 0.5, 0.9])])
    )
    assert row[["mean_denominator", "p10_denominator", "p90_denominator"]].tolist() == (
        pytest.approx([sizes.mean(), *sizes.quantile([0.1, 0.9])])
    )


def test_tables_3_and_4_count_the_verdicts(marts):
    exceedances = read(marts, "provider_exceedances", "care")
    tallies = read(marts, "exceedance_counts", "care").groupby(["percentile", "estimator"])
    pairs = read(marts, "benchmark_agreements", "care").groupby(["percentile", "estimator"])
    assert len(exceedances) == 60 * 3 * 3
    for key, rows in exceedances.groupby(["percentile", "estimator"]):
        met = np.bincount(rows[VERDICTS].sum(axis=1), minlength=7)
        assert tallies.get_group(key).provider_count.tolist() == met.tolist()
        rates = pairs.get_group(key).set_index(["method", "other_method"]).agreement_rate
        assert rates.to_dict() == {
            (a, b): (rows[f"meets_{a}"] == rows[f"meets_{b}"]).mean()
            for a, b in permutations(METHODS, 2)
        }


def test_figure_1_puts_each_estimate_in_its_bin(marts):
    estimates = read(marts, "provider_estimates", "care")
    columns = {"raw": "raw_rate", "pm": "posterior_mean", "hist": "histogram_estimate"}
    bins = read(marts, "performance_distributions", "care").groupby("estimator")
    for estimator, column in columns.items():
        rows = bins.get_group(estimator)
        edges = [*rows.bin_lower, rows.bin_upper.max()]
        assert rows.provider_count.tolist() == np.histogram(estimates[column], edges)[0].tolist()


def test_verdicts_are_counted_by_quartile_of_size(marts):
    sizes = read(marts, "provider_estimates", "care").set_index("provider_id").denominator
    verdicts = read(marts, "provider_exceedances", "care").join(sizes, on="provider_id")
    rows = read(marts, "exceedances_by_size", "care")
    assert len(rows) == 3 * 3 * 6 * 4
    assert set(rows.groupby(["percentile", "estimator", "method"]).provider_count.sum()) == {60}
    assert rows.provider_count.between(12, 18).all()
    for row in rows.itertuples():
        found = verdicts[
            (verdicts.percentile == row.percentile)
            & (verdicts.estimator == row.estimator)
            & verdicts.denominator.between(row.min_denominator, row.max_denominator)
        ]
        assert row.meeting_rate == found[f"meets_{row.method}"].mean()
        assert row.true_top_rate == pytest.approx(found.hist_probability.mean(), abs=1e-11)


def test_checks_and_probabilities_follow_the_direction(marts):
    care, harm = (read(marts, "model_checks", name) for name in ("care", "harm"))
    harm = harm.replace({"share_at_0": "share_at_100", "share_at_100": "share_at_0"})
    assert care.observed.tolist() == harm.sort_values("statistic").observed.tolist()
    assert care.set_index("statistic").observed["share_at_0"] == 1 / 60
    care, harm = (read(marts, "provider_exceedances", name) for name in ("care", "harm"))
    assert care.hist_probability.tolist() == harm.hist_probability.tolist()
    assert (care.pm_probability >= care.hist_probability)[care.percentile == 90].all()


def test_none_of_none_is_skipped_and_no_mart_holds_a_nan(marts):
    assert "P02" not in set(read(marts, "provider_estimates", "care").provider_id)
    with marts.connect() as connection:
        for mart in MARTS:
            for column in connection.table(mart).to_arrow_table().itercolumns():
                if column.type == "double":
                    assert np.isfinite(column.drop_null()).all(), mart


def test_none_of_twelve_and_all_of_twelve_get_intervals(marts):
    estimates = read(marts, "provider_estimates", "care").set_index("provider_id")
    for provider in ("P00", "P01"):
        row = estimates.loc[provider]
        assert 0 < row.posterior_lower < row.posterior_mean < row.posterior_upper < 1
    assert estimates.expected_rank["P01"] < 20 < 55 < estimates.expected_rank["P00"]


def test_the_complement_with_the_direction_reversed_is_mirrored(marts):
    care, harm = (read(marts, "provider_estimates", name) for name in ("care", "harm"))
    assert care.expected_rank.tolist() == harm.expected_rank.tolist()
    for column in ("raw_rate", "posterior_mean", "histogram_estimate"):
        assert care[column].tolist() == pytest.approx(1 - harm[column], abs=1e-14)
    assert care.posterior_lower.tolist() == pytest.approx(1 - harm.posterior_upper, abs=1e-14)
    care, harm = (read(marts, "provider_benchmarks", name) for name in ("care", "harm"))
    assert care.benchmark.tolist() == pytest.approx(1 - harm.benchmark, abs=1e-14)
    care, harm = (read(marts, "provider_exceedances", name) for name in ("care", "harm"))
    pd.testing.assert_frame_equal(care[VERDICTS], harm[VERDICTS])


def test_100_percent_meets_a_benchmark_of_100_percent(marts):
    benchmarks = read(marts, "provider_benchmarks", "topped_out").query("percentile == 90")
    assert benchmarks.set_index("method").benchmark[METHODS[:4]].tolist() == [1, 1, 1, 1]
    rows = read(marts, "provider_exceedances", "topped_out")
    rows = rows.query("percentile == 90 and estimator == 'raw' and estimate == 1")
    assert rows.met_count.tolist() == [6] * 4


def test_the_provider_whose_rank_sets_hist_meets_it(marts):
    """Of 40 providers, U_37 is the first above 90%, so the best four meet it."""
    rows = read(marts, "provider_exceedances", "rounded")
    assert rows.query("percentile == 90 and estimator == 'hist'").meets_hist.sum() == 4


def test_a_missing_benchmark_says_why_and_stops_no_other(marts):
    missing = "select distinct measure_id, method, status from provider_benchmarks where "
    assert marts.rows(missing + "benchmark is null or status != 'ok' order by all") == [
        ("alone", "hist", "too_little_information"),
        ("alone", "pm", "too_little_information"),
        ("tiny", "comp", "no_denominator_of_10"),
        ("tiny", "hist", "too_little_information"),
        ("tiny", "pm", "too_little_information"),
        ("tiny", "raw_10", "no_denominator_of_10"),
        ("topped_out", "hist", "too_few_providers"),
    ]
    assert read(marts, "provider_benchmarks", "alone").benchmark.dropna().tolist() == [0.35] * 12
    for mart, column in [
        ("provider_exceedances", "met_count"),
        ("exceedance_counts", "provider_count"),
        ("benchmark_agreements", "agreement_rate"),
    ]:
        assert marts.rows(
            f"select distinct status = 'ok', {column} is not null from {mart} order by all"
        ) == [(False, False), (True, True)]


def test_row_order_threads_and_an_unrelated_measure_change_nothing(marts, tmp_path):
    unrelated = {
        "another": providers(90, 0, 1, (5, 500)).eval("percent = true_rate * 100").round(3)
    }
    unrelated["another"] = unrelated["another"][["provider_id", "percent", "denominator"]]
    data = write(tmp_path / "data", unrelated | MEASURES, is_shuffled=True)
    other = build(tmp_path / "out", data, "--threads", "5", benchmark_percentiles=PERCENTILES)
    for mart in MARTS:
        query = f"from {mart} where measure_id != 'another' order by all"
        assert other.rows(query) == marts.rows(query), mart


def test_pymc_fits_every_population_under_several_threads_on_a_cold_cache(marts, tmp_path):
    data = write(tmp_path / "data", MEASURES)
    cache = {"PYTENSOR_FLAGS": f"base_compiledir={tmp_path}", "NUMBA_CACHE_DIR": str(tmp_path)}
    settings = {"benchmark_engine": "pymc", "benchmark_percentiles": PERCENTILES}
    sampled = build(tmp_path / "out", data, "--threads", "4", env=cache, **settings)
    fits = sampled.frame("from model_fits where subject = 'benchmarks' and status = 'ok'")
    assert fits.engine.tolist() == ["pymc"] * 4
    assert all(json.loads(text)["r_hat"] < 1.02 for text in fits.diagnostics)
    # Sampling error: the widest posterior here has an SD of 0.13 and an effective sample over 400.
    for mart, column in [
        ("provider_benchmarks", "benchmark"),
        ("provider_estimates", "posterior_mean"),
    ]:
        query = f"select {column} from {mart}"
        assert sampled.frame(query)[column].tolist() == pytest.approx(
            marts.frame(query)[column].tolist(), abs=0.015, nan_ok=True
        )
