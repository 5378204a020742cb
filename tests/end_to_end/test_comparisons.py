"""Peer groups, pooling, funnels, changes and points, on one build of simulated measures.

`pytest -s` prints the figures for the docs.
"""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from support.comparisons import Q1, Q2, simulate_measures, write
from support.memory import in_memory

UNLABELLED = "columns(lambda c: not regexp_matches(c, 'population_id|measure_id|peer_group'))"
MARTS = [
    "provider_benchmarks",
    "provider_estimates",
    "funnel_limits",
    "provider_changes",
    "benchmark_changes",
    "(from provider_points where method != 'supplied')",
]


@pytest.fixture(scope="module")
def rows():
    return simulate_measures()


@pytest.fixture(scope="module")
def marts(rows, tmp_path_factory):
    data = write(tmp_path_factory.mktemp("comparisons") / "data", rows)
    with in_memory(data, pool_periods="quarter", peer_groups="NHS Region") as built:
        yield built


def read(marts, mart, measure_id, peer_group="all"):
    where = f"measure_id = '{measure_id}' and peer_group = '{peer_group}'"
    table = marts.frame(f"select {UNLABELLED} from {mart} where {where} order by all")
    return table.astype({"period_start": str})


@pytest.mark.parametrize("mart", MARTS)
def test_pooled_months_give_what_their_sums_give(marts, mart):
    pooled = read(marts, mart, "months")
    assert len(pooled) > 10
    pd.testing.assert_frame_equal(pooled, read(marts, mart, "quarters"), check_exact=True)


def test_a_pool_is_dated_by_its_data_and_a_week_goes_with_its_middle_day(marts):
    assert marts.rows(
        "select period_start::text, period_end::text, period_count, patient_count "
        "from populations where measure_id = 'weeks' order by all"
    ) == [("2025-03-24", "2025-03-30", 1, 10), ("2025-03-31", "2025-04-13", 2, 60)]


def test_pooled_percents_keep_every_numerator_that_they_allow(marts):
    assert (
        marts.rows(
            "select numerator, successes_lower, successes_upper from int_benchmarks__observations "
            f"where measure_id = 'rounded' and period_start = '{Q1[0]}'"
        )
        == [(500_000, 495_000, 505_000)] * 2
    )


def test_the_period_before_does_not_overlap_and_is_the_nearest_in_length(marts):
    assert marts.rows(
        "select period_start::text, previous_population_id from populations "
        "where measure_id = 'years' order by all"
    ) == [
        ("2023-01-01", None),
        ("2023-10-01", None),
        ("2024-07-01", "years|2023-01-01|2023-12-31|all"),
        ("2025-01-01", "years|2023-01-01|2023-12-31|all"),
    ]


@pytest.mark.parametrize("mart", MARTS)
def test_a_peer_group_gives_what_its_providers_give_alone(marts, mart):
    group = read(marts, mart, "quarters", "nhs_region=North")
    assert len(group) > 10
    pd.testing.assert_frame_equal(group, read(marts, mart, "north"), check_exact=True)


def test_spellings_are_one_group_and_a_blank_is_in_all_alone(marts):
    assert marts.rows(
        "select peer_group, provider_count, status from populations "
        f"where measure_id = 'quarters' and period_start = '{Q2[0]}' order by all"
    ) == [
        ("all", 60, "ok"),
        ("nhs_region=Isle", 1, "too_little_information"),
        ("nhs_region=North", 22, "ok"),
        ("nhs_region=South", 36, "ok"),
    ]
    assert "have no nhs_region" in marts.warnings


def test_funnel_limits_follow_spiegelhalter(marts, rows):
    table = rows.query(f"measure_id == 'quarters' and period_start == '{Q2[0]}'")
    r, n = table.numerator.to_numpy(float), table.denominator.to_numpy(float)
    centre, variances = np.arcsin(np.sqrt(r.sum() / n.sum())), 1 / (4 * n)
    z = (np.arcsin(np.sqrt(r / n)) - centre) / np.sqrt(variances)
    phi, w = np.mean(z.clip(*np.quantile(z, [0.1, 0.9])) ** 2), 1 / variances
    tau2 = (len(n) * phi - len(n) + 1) / (w.sum() - w @ w / w.sum())
    key = f"population_id = 'quarters|{Q2[0]}|{Q2[1]}|all'"
    assert marts.rows(f"select dispersion, tau_squared from populations where {key}") == [
        pytest.approx((phi, tau2))
    ]
    funnel = marts.frame(f"from funnel_limits where {key} order by provider_id")
    for level, quantile in [("95", 1.959964), ("998", 3.090232)]:
        for kind, between in [("unadjusted", 0), ("limit", tau2)]:
            reach = quantile * np.sqrt(variances + between)
            lower, upper = np.sin([centre - reach, centre + reach]) ** 2
            assert funnel[f"{kind}_{level}_lower"].tolist() == pytest.approx(lower)
            assert funnel[f"{kind}_{level}_upper"].tolist() == pytest.approx(upper)
        flags = np.select([r / n > upper, r / n < lower], ["high", "low"], "none")
        assert funnel[f"outlier_{level}"].tolist() == flags.tolist()
    assert set(funnel.outlier_95) == {"high", "low", "none"}


def test_a_funnel_never_folds_back_at_0_or_1_and_needs_two_providers(marts):
    funnel = read(marts, "funnel_limits", "rising_9").query(f"period_start == '{Q2[0]}'")
    limits = funnel.sort_values("denominator").limit_998_upper
    assert limits.is_monotonic_decreasing
    assert limits.iloc[0] == 1
    alone = read(marts, "funnel_limits", "newcombe")
    assert set(alone.status) == {"one_provider"}
    assert alone.filter(regex="95|998|z_score").isna().all(axis=None)


def test_rounding_alone_makes_no_outlier_and_no_trend(marts):
    funnel = read(marts, "funnel_limits", "harm_rounded").set_index("provider_id")
    assert funnel.raw_rate["X"] < funnel.limit_998_lower["X"] < 0.005  # 0% allows up to 0.5%
    assert funnel.outlier_998[["X", "Y"]].tolist() == ["none", "high"]
    assert read(marts, "provider_changes", "rounded").trend.tolist() == ["unclear", "better"]


def test_how_often_the_funnel_flags_providers_from_one_smooth_distribution(marts):
    flags = marts.frame(
        "select avg((outlier_95 != 'none')::int) as outside_95, "
        "avg((outlier_998 != 'none')::int) as outside_998, "
        "avg((raw_rate not between unadjusted_998_lower and unadjusted_998_upper)::int) as plain "
        "from funnel_limits where measure_id like 'steady%'"
    ).iloc[0]
    print(flags)
    # Winsorising understates the variance by about a third, so more than 5% and 0.2% are outside.
    assert 0.05 < flags.outside_95 < 0.15
    assert flags.outside_998 < 0.03 < 0.25 < flags.plain


def test_a_raw_change_has_newcombes_published_interval(marts):
    row = read(marts, "provider_changes", "newcombe").iloc[0]
    assert row[["raw_change", "raw_change_lower", "raw_change_upper"]].tolist() == pytest.approx(
        [0.2, 0.0524, 0.3339], abs=5e-5
    )
    assert (row.trend, row.status) == ("better", "too_little_information")


def test_providers_intervals_cover_their_true_changes(marts, rows):
    truth = rows[rows.provider_id.str.startswith("S")].pivot(
        index=["measure_id", "provider_id"], columns="period_start", values="true_rate"
    )
    changes = marts.frame("from provider_changes where provider_id like 'S%'").join(
        (truth[Q2[0]] - truth[Q1[0]]).rename("truth"), on=["measure_id", "provider_id"]
    )
    raw, modelled = (
        changes.truth.between(changes[f"{kind}_change_lower"], changes[f"{kind}_change_upper"])
        for kind in ("raw", "posterior")
    )
    print(len(changes), raw.mean(), modelled.mean())
    assert raw.mean() == pytest.approx(0.95, abs=0.01)
    # Each period shrinks alone, though a provider's quality lasts, so this one is conservative.
    assert 0.95 < modelled.mean() < 0.99


def test_benchmarks_rarely_move_by_luck_and_are_seen_to_rise(marts):
    trends = marts.frame(
        "select method, percentile, "
        "avg((trend != 'unclear')::int) filter (measure_id like 'steady%') as false_alarms, "
        "avg((trend = 'better')::int) filter (measure_id like 'rising%') as found "
        "from benchmark_changes where status = 'ok' group by all order by all"
    )
    print(trends)
    assert len(trends) == 12
    # 4 of 30 replicates is the 98th percentile of a 5% rate.
    assert trends.false_alarms.max() < 5 / 30
    assert trends.found.min() > 0.5


def test_a_benchmarks_interval_is_about_as_wide_as_its_changes_by_luck(marts):
    ratios = marts.frame(
        "select method, percentile, avg(benchmark_change_upper - benchmark_change_lower) / 3.92 "
        "/ sqrt(avg(benchmark_change ** 2)) as ratio "
        "from benchmark_changes where measure_id like 'steady%' group by all order by all"
    )
    print(ratios)
    # An SD from 30 replicates has a relative error of 13%. The intervals lean wide: a top
    # group's ignores that luck also picks its members, and the model's that quality lasts.
    assert ratios.ratio.between(0.75, 2.2).tolist() == [True] * 12


def test_the_complement_with_the_direction_reversed_gets_the_same_verdicts(marts):
    for mart, columns in [
        ("provider_changes", "provider_id, trend"),
        ("benchmark_changes", "percentile, method, trend"),
        ("provider_points", "provider_id, method, achievement_points, improvement_points"),
    ]:
        query = f"select period_start, peer_group, {columns} from {mart} where measure_id = "
        care, harm = (marts.rows(f"{query} '{name}' order by all") for name in ("months", "harm"))
        assert care == harm != [], mart


def exact_points(x, z, t, b):
    """CMS's formulas in fractions, where higher is better."""

    def rounded(value):
        return math.floor(value + Fraction(1, 2))

    half = Fraction(1, 2)
    achievement = 10 if x >= b else 0 if x < t else rounded(9 * (x - t) / (b - t) + half)
    if z is None:
        return achievement, None, achievement
    improvement = 0 if x <= z else 9 if x >= b else rounded(10 * (x - z) / (b - z) - half)
    return achievement, improvement, max(achievement, improvement)


def test_supplied_points_are_those_of_exact_arithmetic(marts):
    found = marts.rows(
        "select if(measure_id = 'score', 1, -1), [performance, baseline, threshold, benchmark], "
        "(achievement_points, improvement_points, measure_points) "
        "from provider_points where measure_id like '%score' and status = 'ok'"
    )
    assert len(found) == 9000
    for better, numbers, points in found:
        assert points == exact_points(*(better * Fraction(str(x)) for x in numbers)), numbers


def test_each_method_scores_against_the_standards_of_the_period_before(marts, rows):
    rates = {
        (row.provider_id, row.period_start): Fraction(int(row.numerator), int(row.denominator))
        for row in rows.query("measure_id == 'quarters'").itertuples()
    }
    earlier = read(marts, "provider_benchmarks", "quarters").query(f"period_start == '{Q1[0]}'")
    standards = earlier.set_index(["method", "percentile"]).benchmark
    found = marts.rows(
        "select provider_id, period_start::text, method, basis, "
        "(achievement_points, improvement_points, measure_points) from provider_points "
        "where measure_id = 'quarters' and peer_group = 'all' and method != 'supplied'"
    )
    assert len(found) == 6 * len(rates)
    for provider, start, method, basis, points in found:
        median = standards[method if method in ("pm", "hist") else "raw_10", 50]
        t, b = (Fraction(x).limit_denominator(10**7) for x in (median, standards[method, 90]))
        z = rates.get((provider, Q1[0])) if start == Q2[0] else None
        assert points == exact_points(rates[provider, start], z, t, b)
        assert basis == ("earlier_period" if start == Q2[0] else "same_period")


def test_supplied_points_sit_beside_the_methods_and_missing_points_say_why(marts):
    assert marts.rows(
        "select count(*), max(measure_points) filter (method = 'supplied') from provider_points "
        f"where population_id = 'quarters|{Q2[0]}|{Q2[1]}|all' and provider_id = 'P000'"
    ) == [(7, 5)]
    assert marts.rows(
        "select distinct status, measure_points is null from provider_points order by all"
    ) == [("no_standards", True), ("ok", False), ("too_little_information", True)]
    for dimension, key in [("providers", "provider_id"), ("measures", "measure_id")]:
        assert not marts.rows(f"from provider_points anti join {dimension} using ({key})")
