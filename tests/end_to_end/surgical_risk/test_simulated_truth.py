"""A registry of 200,000 simulated cases, against the truth that it was drawn from.

`pytest -s` prints the figures for the docs.
"""

import numpy as np
import pytest
from scipy.special import expit, logit

from carebench.demo.surgical_registry import HOSPITAL_SD, simulate_registry
from support.builds import build


@pytest.fixture(scope="module")
def registry():
    return simulate_registry(200_000, hospital_count=393, code_count=2805, seed=200_000)


@pytest.fixture(scope="module")
def built(registry, tmp_path_factory):
    folder = tmp_path_factory.mktemp("truth")
    registry.write(folder / "data")
    models = ["+risk_performance", "+hospital_benchmarks", "+hospital_exceedances", "+providers"]
    return build(folder / "out", folder / "data", "--select", *models)


@pytest.fixture(scope="module")
def held_out(built):
    query = "from risk_performance where cohort = 'all' and split = 'validation'"
    return built.frame(query, work=True).set_index("outcome_id")


def test_brier_score_gains_nine_tenths_of_what_the_true_risks_gain(registry, held_out):
    cases = registry.surgical_cases.to_pandas(date_as_object=False)
    rows = (cases["operation_date"].dt.year == 2024) & cases["mortality"].notna()
    assert (held_out["case_count"] == rows.sum()).all()
    hospitals = cases["provider_id"].str[1:].astype(int) - 1
    briers = held_out[["brier_score"]].copy()
    for name, risks in registry.risks.items():
        typical = expit(logit(risks) - registry.hospital_effects[name][hospitals])
        briers.loc[name, "own hospital"] = np.mean((cases[name] - risks)[rows] ** 2)
        briers.loc[name, "typical hospital"] = np.mean((cases[name] - typical)[rows] ** 2)
    gains = briers.rsub(held_out["null_brier_score"], axis=0)
    gains.loc["all"] = gains.sum()
    shares = gains.rdiv(gains.pop("brier_score"), axis=0)
    print(shares.round(3))
    assert 0.9 < shares.loc["all", "typical hospital"] < 1
    assert shares.loc["all", "own hospital"] > 0.87


def test_calibration_slopes_are_near_one(held_out):
    slopes = held_out["calibration_slope"]
    print(slopes.round(3))
    assert slopes[["mortality", "morbidity"]].between(0.95, 1.05).all()
    assert 0.95 < slopes.mean() < 1.05
    # The rarest outcomes have a few hundred held-out events, and so a standard error near 0.05.
    assert slopes.between(0.88, 1.12).all()


@pytest.mark.parametrize("period", ["all", "2024"])
def test_hospital_intervals_cover_the_truth(registry, built, period):
    hospitals = built.frame(
        f"from hospital_outcomes where period = '{period}' and odds_ratio is not null", work=True
    )
    truth = np.exp(
        [
            registry.hospital_effects[row.outcome_id][int(row.provider_id[1:]) - 1]
            for row in hospitals.itertuples()
        ]
    )
    covers = (hospitals["odds_ratio_lower"] <= truth) & (truth <= hospitals["odds_ratio_upper"])
    print(period, covers.groupby(hospitals["outcome_id"]).mean().round(3), covers.mean())
    assert len(covers) > 3000
    assert covers.mean() == pytest.approx(0.95, abs=0.025)
    assert hospitals["hospital_sd"].mean() == pytest.approx(HOSPITAL_SD, abs=0.04)


def test_hist_finds_the_best_tenth_of_true_odds_ratios_and_pm_falls_short(registry, built):
    benchmarks = built.frame(
        "from hospital_benchmarks where period = 'all' and percentile = 90", work=True
    ).pivot(index="outcome_id", columns="method", values="benchmark")
    truth = [np.quantile(registry.hospital_effects[name], 0.1) for name in benchmarks.index]
    errors = np.log(benchmarks).sub(truth, axis=0)
    print(f"true {np.exp(truth).mean():.3f}", benchmarks.mean(), errors.abs().mean(), sep="\n")
    # The rarest outcomes fix the hospital SD to about 0.04, and so this quantile to about 0.05.
    assert errors["hist"].abs().mean() < 0.07
    assert errors["pm"].min() > 0
    assert errors["pm"].mean() > 0.1


def test_a_hospitals_chance_of_meeting_a_benchmark_is_calibrated(registry, built):
    verdicts = built.frame(
        "from hospital_exceedances where period = 'all' and percentile = 90", work=True
    )
    verdicts["truly"] = [
        np.exp(registry.hospital_effects[row.outcome_id][int(row.provider_id[1:]) - 1])
        <= row.benchmark
        for row in verdicts.itertuples()
    ]
    means = verdicts.groupby(["method", "meets_benchmark"])[["meeting_probability", "truly"]].mean()
    print(means)
    # About 310 hospitals meet each benchmark, which gives a standard error under 0.03.
    assert means["meeting_probability"].tolist() == pytest.approx(means["truly"].tolist(), abs=0.07)
    assert verdicts["meets_benchmark"].mean() == pytest.approx(0.1, abs=0.003)


def test_every_hospital_is_in_the_providers_dimension(built):
    assert not built.rows(
        "from hospital_outcomes anti join providers using (provider_id)", work=True
    )
