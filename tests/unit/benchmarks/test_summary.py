import numpy as np
import pytest

from carebench.stats.benchmarks import Counts, integrate, summarise
from carebench.stats.benchmarks.sampling import SampledPosterior
from support.benchmarks import as_counts, providers


def fit(counts):
    return summarise(counts, integrate(counts))


def test_raw_rates_are_too_spread_posterior_means_too_narrow_and_hist_nearest():
    """Paddock's claim, on a measure like her AMI-8a: 1,500 hospitals with a few dozen patients."""
    for seed in range(5):
        table = providers(1_500, 1.8, 0.8, (5, 80), seed)
        summary = fit(as_counts(table))
        raw = table.numerator / table.denominator
        spread = table.true_rate.std()
        assert raw.std() > 1.15 * spread
        assert summary.mean.std() < 0.87 * spread
        assert summary.histogram_estimate.std() == pytest.approx(spread, rel=0.08)
        truth = table.true_rate.quantile(0.9)
        assert summary.pm(90) < truth < raw.quantile(0.9)
        assert abs(summary.hist(90) - truth) < min(
            truth - summary.pm(90), raw.quantile(0.9) - truth
        )


@pytest.mark.parametrize("is_rounded", [False, True])
def test_intervals_cover_the_truth_95_times_in_100(is_rounded):
    """The tolerance is three standard errors of a share of 3,000."""
    table = providers(3_000, -2, 0.9, (10, 100_000))
    summary = fit(as_counts(table, is_rounded=is_rounded))
    assert table.true_rate.between(summary.lower, summary.upper).mean() == pytest.approx(
        0.95, abs=0.012
    )


def test_a_rare_harm_in_whole_percents_needs_the_interval_likelihood():
    table = providers(3_000, 5.8, 0.7, (200, 20_000))
    best_tenth = 1 - table.true_rate.quantile(0.9)
    assert 1 - fit(as_counts(table, is_rounded=True)).hist(90) == pytest.approx(best_tenth, rel=0.2)
    as_if_exact = table.assign(numerator=(table.percent * table.denominator + 50) // 100)
    assert 1 - fit(as_counts(as_if_exact)).hist(90) < best_tenth / 20


def test_the_definitions_on_known_rates():
    """Ten providers whose rates are certain: 0.05, 0.15 and so on up to 0.95."""
    rates = np.arange(0.05, 1, 0.1)
    counts = Counts.of(range(10), range(10), [10] * 10)
    summary = summarise(counts, SampledPosterior(np.tile(rates, (8, 1)), counts))
    assert summary.expected_rank.tolist() == list(range(10, 0, -1))
    assert summary.histogram_estimate == pytest.approx(rates)
    assert summary.pm(90) == pytest.approx(0.86)
    # The levels are 5%, 15%, ..., 95%, and one must lie strictly above the percentile.
    assert [summary.hist(p) for p in (84.9, 85, 90)] == pytest.approx([0.85, 0.95, 0.95])
    assert summary.hist(95) is None


def test_identical_providers_share_their_mid_rank():
    r = np.array([2, 5, 5, 5, 7, 9])
    summary = fit(Counts.of(r, r, [12] * 6))
    assert len(set(summary.expected_rank[1:4])) == 1
    assert summary.histogram_estimate.tolist() == summary.histogram[[0, 2, 2, 2, 4, 5]].tolist()


def test_row_order_changes_no_digit():
    table = providers(500, 1, 0.6, (5, 50))
    shuffled = table.sample(frac=1, random_state=0)
    before, after = fit(as_counts(table)), fit(as_counts(shuffled))
    for name in ("mean", "lower", "upper", "expected_rank", "histogram_estimate"):
        assert (getattr(before, name)[shuffled.index] == getattr(after, name)).all()


def test_five_providers_must_be_clear_of_none_and_all():
    assert Counts.of([1] * 5, [1] * 5, [2] * 5).is_informative
    assert not Counts.of([1, 1, 1, 1, 0, 2], [1, 1, 1, 1, 1, 2], [2] * 6).is_informative


@pytest.mark.parametrize("row", [(-1, 0, 5), (3, 2, 5), (6, 6, 5), (0, 0, 0), (np.nan, 1, 5)])
def test_impossible_counts_are_refused(row):
    with pytest.raises(ValueError, match="counts must satisfy"):
        Counts.of(*np.array(row)[:, None])
