"""Each richer model, on a population drawn from it, beside the default model."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import carebench
from carebench.stats.benchmarks import check, integrate, sample, summarise
from support.benchmarks import as_counts, fit_table, providers


@pytest.mark.parametrize(
    ("distribution", "population"),
    [
        ("student_t", (600, 0, 0.6, (20, 100))),
        ("beta", (600, 2.5, 1.3, (20, 200))),
        ("mixture", (300, 1, 0.9, (20, 200))),
    ],
)
def test_the_true_distribution_beats_the_default_and_passes_its_checks(distribution, population):
    table = providers(*population, distribution=distribution)
    counts, truth = as_counts(table), table.true_rate
    posteriors = sample(counts, distribution), integrate(counts)
    richer, default = (summarise(counts, posterior) for posterior in posteriors)
    assert np.square(richer.mean - truth).sum() < np.square(default.mean - truth).sum()
    gaps = [np.abs(summary.histogram - np.sort(truth)).mean() for summary in (richer, default)]
    assert gaps[0] < gaps[1]
    is_flagged = [any(c.is_failed for c in check(counts, p).values()) for p in posteriors]
    assert is_flagged == [False, True]
    # Three standard errors of a share of 300.
    assert truth.between(richer.lower, richer.upper).mean() == pytest.approx(0.95, abs=0.038)
    assert posteriors[0].parameters["sigma"] == pytest.approx(logit(truth).std(), rel=0.15)


def test_too_many_terms_for_the_providers_give_a_status():
    fit = fit_table(providers(9, 0, 0.5, (50, 500)), covariates=["volume"])
    assert (fit["status"], fit["estimates"]) == ("too_many_covariates", [])
    rows = [row for row in fit["comparisons"] if row["percentile"] == 90]
    assert {(row["model"], row["status"]) for row in rows} == {
        ("normal + volume", "too_many_covariates"),
        ("normal", "ok"),
    }


SLOPES = {"beds": 0.002, "kind=Teaching": -0.6, "volume": -0.3}


@pytest.fixture(scope="module")
def hospitals():
    """A harm that depends on volume, on a number and on a category."""
    random = np.random.default_rng(0)
    table = providers(150, -1, 0.25, (10, 200))
    table["beds"] = random.integers(50, 600, len(table))
    table["kind"] = random.choice(["General", "Teaching"], len(table), p=[0.7, 0.3])
    terms = [table.beds, table.kind == "Teaching", np.log(table.denominator)]
    table["true_rate"] = expit(logit(table.true_rate) + np.dot([*SLOPES.values()], terms))
    return table.assign(numerator=random.binomial(table.denominator, table.true_rate))


def run(hospitals, **measure):
    return carebench.benchmarks(
        hospitals[["provider_id", "numerator", "denominator"]].assign(measure_id="harm"),
        providers=hospitals[["provider_id", "beds", "kind"]].assign(country="UK"),
        measures=pd.DataFrame([{"measure_id": "harm", "direction": "lower"} | measure]),
    )


@pytest.fixture(scope="module")
def marts(hospitals):
    return run(hospitals, covariates="Volume | kind|beds|country", compare_with="Student-t")


def test_slopes_are_per_unit_on_the_measures_own_scale(marts):
    """An interval is 3.92 SDs wide, so the tolerance is 3 SDs. `country` does not vary."""
    effects = marts.covariate_effects.set_index("term")
    assert effects.index.tolist() == [*SLOPES]
    widths = effects.slope_upper - effects.slope_lower
    assert ((effects.slope - pd.Series(SLOPES)).abs() < 0.77 * widths).all()
    assert (effects.slope_lower * effects.slope_upper > 0).all()


def test_covariates_beat_the_default_and_pass_its_checks(marts, hospitals):
    richer, truth = marts.provider_estimates, hospitals.true_rate
    counts = as_counts(hospitals)
    default = summarise(counts, integrate(counts))
    assert (
        np.square(richer.posterior_mean - truth).sum() < 0.8 * np.square(default.mean - truth).sum()
    )
    is_covered = truth.between(richer.posterior_lower, richer.posterior_upper)
    assert is_covered.mean() == pytest.approx(0.95, abs=0.05)
    assert marts.model_fits[["engine", "is_poor_fit"]].to_numpy().tolist() == [["pymc", False]]


def test_models_are_compared_with_the_chosen_one(marts, hospitals):
    at_90 = "percentile == 90 and method == 'hist'"
    rows = marts.model_comparisons.query(at_90)
    terms = "beds + country + kind + volume"
    assert rows.model.tolist() == ["normal", f"normal + {terms}", f"student_t + {terms}"]
    default, chosen, _ = rows.itertuples()
    assert rows.is_chosen.tolist() == [False, True, False]
    assert chosen.benchmark == marts.provider_benchmarks.query(at_90).benchmark.item()
    assert (default.failed_checks, chosen.failed_checks) == ("volume", "")
    before, after = (
        found.provider_exceedances.query("percentile == 90 and estimator == 'hist'").meets_hist
        for found in (run(hospitals), marts)
    )
    assert (default.meeting_count, chosen.meeting_count) == (before.sum(), after.sum())
    assert default.changed_count == (before != after).sum() > 0


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (
            {"covariates": "wards"},
            "covariate wards, but no provider .* beds, country, kind, volume",
        ),
        ({"distribution": "gamma"}, "distribution"),
        ({"compare_with": "beta|gamma"}, "unknown distribution"),
    ],
)
def test_an_unknown_model_stops_the_build(hospitals, measure, message):
    with pytest.raises(carebench.BuildError, match=message):
        run(hospitals, **measure)
