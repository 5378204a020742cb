"""The PyMC engine on the default model, where integration gives the answer."""

import json

import numpy as np
import pytest

from carebench.stats.benchmarks import integrate, pymc_model, sample, sampling, summarise, targets
from support.benchmarks import as_counts, fit_table, providers

TOO_SHORT = {"tune": 20, "draws": 20, "target_accept": 0.8}


@pytest.mark.parametrize(
    ("table", "is_rounded"),
    [
        pytest.param(providers(12, -2, 0.5, (20, 800)), False, id="few"),
        pytest.param(providers(60, 1, 0, (10, 200)), False, id="alike"),
        pytest.param(providers(64, 3, 4, (5, 60)), False, id="far apart"),
        pytest.param(providers(40, 0, 1, (10_000, 700_000)), False, id="huge"),
        pytest.param(providers(50, 3, 0.8, (50, 100_000)), True, id="rounded"),
    ],
)
def test_sampling_agrees_with_integration(table, is_rounded):
    """With an effective sample of 400, a mean has a standard error of 0.05 posterior SDs, and an
    interval's end one of 0.13. An interval is about 4 SDs wide, and the limits are 4 errors."""
    counts = as_counts(table, is_rounded=is_rounded)
    posteriors = sample(counts), integrate(counts)
    sampled, exact = (summarise(counts, posterior) for posterior in posteriors)
    width = exact.upper - exact.lower
    assert (np.abs(sampled.mean - exact.mean) < 0.05 * width).all()
    assert (np.abs(sampled.lower - exact.lower) < 0.13 * width).all()
    assert (np.abs(sampled.upper - exact.upper) < 0.13 * width).all()
    assert sampled.expected_rank == pytest.approx(exact.expected_rank, abs=0.03 * len(table))
    assert sampled.hist(90) == pytest.approx(exact.hist(90), abs=0.05 * width.mean())
    assert posteriors[0].parameters == pytest.approx(posteriors[1].parameters, rel=0.04, abs=0.02)
    # The exact engine approximates these two, and the draws give them directly.
    for end in ("rank_lower", "rank_upper"):
        gaps = np.abs(getattr(sampled, end) - getattr(exact, end))
        assert gaps.mean() < 0.03 * len(table)
    found, expected = (targets(counts, p, exact, [90])[1] for p in posteriors)
    margin = 0.15 * (expected.upper - expected.lower)
    assert [found.lower, found.upper] == pytest.approx([expected.lower, expected.upper], abs=margin)


def test_populations_of_any_size_share_one_compile():
    pymc_model.compiled_model(as_counts(providers(10, 1, 0.5, (10, 100))), "normal")
    before = pymc_model._compile.cache_info().misses
    pymc_model.compiled_model(as_counts(providers(3_000, 1, 0.5, (10, 100))), "normal")
    assert pymc_model._compile.cache_info().misses == before


def test_row_order_changes_no_draw_and_identical_providers_tie():
    table = providers(30, 1, 0.5, (8, 9))
    counts, reversed_counts = as_counts(table), as_counts(table[::-1])
    summary, other = (summarise(c, sample(c)) for c in (counts, reversed_counts))
    assert summary.mean.tolist() == other.mean[::-1].tolist()
    assert len(set(summary.histogram_estimate)) == len(counts.n) < 30


def test_a_poor_fit_is_run_again_for_longer(monkeypatch):
    monkeypatch.setattr(sampling, "ATTEMPTS", (TOO_SHORT, sampling.ATTEMPTS[0]))
    assert sample(as_counts(providers(30, 1, 0.7, (50, 200)))).diagnostics["draws"] == 4_000


def test_a_fit_that_stays_poor_gives_diagnostics_and_no_estimate(monkeypatch):
    monkeypatch.setattr(sampling, "ATTEMPTS", (TOO_SHORT,))
    fit = fit_table(providers(30, 1, 0.7, (50, 200)), benchmark_engine="pymc")
    assert (fit["status"], fit["estimates"], fit["benchmarks"]) == ("not_converged", [], None)
    assert json.loads(fit["diagnostics"])["ess"] < 400
