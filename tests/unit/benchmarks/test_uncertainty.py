"""Intervals, probabilities and reliability against the truth that the data were drawn from."""

from collections import defaultdict

import numpy as np
import pytest

from carebench.stats.benchmarks import integrate, summarise, targets
from support.benchmarks import as_counts, providers


def fit(table, *, is_rounded=False):
    counts = as_counts(table, is_rounded=is_rounded)
    posterior = integrate(counts)
    summary = summarise(counts, posterior)
    return summary, {t.method: t for t in targets(counts, posterior, summary, [90])}


@pytest.fixture(scope="module", params=[(30, 1, 0.7, (10, 300)), (200, 1.8, 0.8, (5, 80))])
def runs(request):
    """What 200 simulated populations gave, beside their truths."""
    found = defaultdict(list)
    for seed in range(200):
        table = providers(*request.param, seed)
        summary, by_method = fit(table)
        hist, truth = by_method["hist"], table.true_rate
        order_statistic = np.sort(truth)[summary.hist_order(90) - 1]
        found["benchmark_is_covered"].append(hist.lower <= order_statistic <= hist.upper)
        ranks = truth.rank(ascending=False)
        found["rank_is_covered"].extend(ranks.between(summary.rank_lower, summary.rank_upper))
        found["probability"].extend(hist.probabilities)
        found["truly_meets"].extend(truth >= hist.rate)
    return {name: np.array(values) for name, values in found.items()}


def test_the_benchmark_interval_covers_the_true_percentile(runs):
    """The tolerance is 2.5 standard errors of a share of 200."""
    assert runs["benchmark_is_covered"].mean() == pytest.approx(0.95, abs=0.04)


def test_rank_intervals_cover_the_true_ranks(runs):
    """Ranks are whole numbers and both ends count, so few providers are covered more often."""
    assert 0.94 < runs["rank_is_covered"].mean() < 0.985


def test_providers_truly_meet_a_benchmark_as_often_as_their_probability_says(runs):
    """Each band allows 4 binomial standard errors, since a population's providers err together."""
    bands = np.digitize(runs["probability"], [0.05, 0.25, 0.5, 0.75])
    for band in range(5):
        stated, met = runs["probability"][bands == band], runs["truly_meets"][bands == band]
        assert abs(met.sum() - stated.sum()) < 4 * np.sqrt(stated @ (1 - stated))


@pytest.mark.parametrize(
    ("mu", "sigma", "n", "is_rounded"), [(1, 0.5, 40, False), (-3, 0.12, 5_000, True)]
)
def test_reliability_is_the_squared_correlation_with_the_truth(mu, sigma, n, is_rounded):
    table = providers(4_000, mu, sigma, (n, n))
    reported = table.percent if is_rounded else table.numerator
    summary, _ = fit(table, is_rounded=is_rounded)
    assert summary.reliability == pytest.approx(reported.corr(table.true_rate) ** 2, abs=0.025)


def test_the_reliable_denominator_is_the_first_to_reach_seven_tenths():
    table = providers(1_000, 1, 0.5, (20, 120))
    summary, _ = fit(table)
    assert table.denominator[summary.reliability >= 0.7].min() == summary.reliable_denominator
    assert table.denominator[summary.reliability < 0.7].max() == summary.reliable_denominator - 1


def test_no_denominator_is_reliable_when_rounding_hides_the_differences():
    summary, _ = fit(providers(500, -4.2, 0.2, (2_000, 50_000)), is_rounded=True)
    assert summary.reliable_denominator is None
    assert summary.reliability.max() < 0.7
