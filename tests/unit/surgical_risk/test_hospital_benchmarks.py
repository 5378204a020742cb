import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import rankdata

from carebench.fits.surgical.hospital_benchmarks import benchmark_hospitals
from carebench.stats.normal_posteriors import NormalPosteriors


def hospitals(ratios, hospital_sd=0.3):
    shared = {"outcome_id": "ssi", "period": "all", "hospital_sd": hospital_sd}
    return pa.Table.from_pylist(
        [
            shared | {"provider_id": f"H{i}", "odds_ratio": x, "odds_ratio_upper": x and 1.5 * x}
            for i, x in enumerate(ratios)
        ]
    )


def test_histogram_estimates_match_draws_from_the_posteriors():
    means, sds = np.linspace(-1, 1, 10), np.resize([0.05, 1.2], 10)
    draws = np.random.default_rng(0).normal(means, sds, (200_000, 10))
    ranks = rankdata(rankdata(draws, axis=1).mean(axis=0))
    assert ranks.tolist() != sorted(ranks)
    posteriors = NormalPosteriors(means, sds)
    # The outermost quantile of two million draws has a standard error near 0.002.
    assert posteriors.histogram_estimates() == pytest.approx(
        np.quantile(draws, (ranks - 0.5) / 10), abs=0.006
    )
    assert posteriors.hist(85) == posteriors.hist(90) == posteriors.histogram_estimates().max()
    assert posteriors.hist(95) is None


def test_the_lowest_odds_ratio_is_best_and_a_hidden_hospital_takes_no_part():
    pm, hist = benchmark_hospitals(hospitals([0.5, 0.8, 1, 1, 1.3, 2, None]), [90]).to_pylist()
    assert pm["benchmark"] == pytest.approx(np.sqrt(0.5 * 0.8))
    for result in (pm, hist):
        assert [each["meets_benchmark"] for each in result["verdicts"]] == [True] + [False] * 5
        assert result["verdicts"][2]["estimate"] == result["verdicts"][3]["estimate"]


@pytest.mark.parametrize(
    ("table", "statuses"),
    [
        (hospitals([0.5, 1, 1.5, 2, None]), ["too_little_information"] * 2),
        (hospitals([1.0] * 9, hospital_sd=0.0), ["no_variation"] * 2),
        (hospitals([0.5, 0.8, 1, 1.5, 2]), ["ok", "too_few_providers"]),
    ],
)
def test_a_missing_benchmark_says_why(table, statuses):
    results = benchmark_hospitals(table, [90]).to_pydict()
    assert results["status"] == statuses
    assert [x is not None for x in results["benchmark"]] == [s == "ok" for s in statuses]
