import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit, gammaln, logit, ndtr, softmax
from scipy.stats import binom, norm

from carebench.stats.benchmarks import Counts, NotConverged, exact, integrate, summarise
from support.benchmarks import as_counts, providers


def fit(counts):
    return summarise(counts, integrate(counts))


def brute_force(counts, x, mus, sigmas):
    """Fixed, fine, even grids, with each prior given as the exact mass of each cell of x."""
    theta = expit(x)
    low, high, n = (a[counts.rows, None] for a in (counts.low, counts.high, counts.n))
    likelihood = binom.cdf(high, n, theta) - binom.cdf(low - 1, n, theta)
    edges = np.r_[-np.inf, (x[1:] + x[:-1]) / 2, np.inf]
    mu, sigma = (a.ravel() for a in np.meshgrid(mus, sigmas))
    prior = np.diff(ndtr((edges[:, None] - mu) / sigma), axis=0)
    marginals = np.maximum(likelihood @ prior, 1e-200)
    weights = softmax(np.log(marginals).sum(axis=0))
    masses = likelihood * ((weights / marginals) @ prior.T)
    pooled = prior * (likelihood.T @ (1 / marginals))
    above = len(n) - pooled.cumsum(axis=0) + pooled / 2

    def quantiles(mass, levels):
        return expit(np.interp(levels, mass.cumsum()[:-1], edges[1:-1]))

    return {
        "mean": masses @ theta,
        "lower": [quantiles(mass, 0.025) for mass in masses],
        "upper": [quantiles(mass, 0.975) for mass in masses],
        "histogram": quantiles(masses.mean(axis=0), (np.arange(len(n)) + 0.5) / len(n)),
        "expected_rank": 0.5 + (likelihood @ (prior * above) / marginals) @ weights,
    }


@pytest.mark.parametrize(
    ("table", "is_rounded", "x", "mus", "largest_sigma"),
    [
        pytest.param(providers(12, -2, 0.5, (20, 800)), False, (-7, 2), (-4.5, 0.5), 3, id="few"),
        pytest.param(providers(60, 1, 0, (10, 200)), False, (-1, 3), (0.6, 1.4), 0.6, id="alike"),
        pytest.param(providers(80, 3, 4, (5, 60)), False, (-20, 20), (0, 8), 9, id="far apart"),
        pytest.param(providers(90, -5, 0.8, (50, 50_000)), True, (-11, -1), (-6, -4), 2, id="rare"),
    ],
)
def test_integration_matches_brute_force(table, is_rounded, x, mus, largest_sigma):
    """The tolerances are what 2,400 by 70 by 50 fixed nodes can themselves resolve."""
    counts = as_counts(table, is_rounded=is_rounded)
    sigmas = (np.arange(50) + 0.5) / 50 * largest_sigma
    expected = brute_force(counts, np.linspace(*x, 2_400), np.linspace(*mus, 70), sigmas)
    summary = fit(counts)
    assert summary.expected_rank == pytest.approx(expected.pop("expected_rank"), abs=0.01)
    for name, values in expected.items():
        assert getattr(summary, name) == pytest.approx(values, abs=5e-5), name


@pytest.mark.parametrize("size", [12, 3_000])
def test_huge_denominators_give_the_textbook_normal_posterior(size):
    """When each logit is as good as known, mu and sigma have closed forms."""
    table = providers(size, 0.5, 0.8, (300_000, 700_000))
    counts = as_counts(table)
    posterior = integrate(counts)
    summary = summarise(counts, posterior)
    rate = (table.numerator / table.denominator).to_numpy()
    margin = norm.ppf(0.975) * np.sqrt(rate * (1 - rate) / table.denominator.to_numpy())
    assert summary.mean == pytest.approx(rate, abs=3e-5)
    assert summary.lower == pytest.approx(rate - margin, abs=3e-5)
    assert summary.upper == pytest.approx(rate + margin, abs=3e-5)
    # Under a flat prior, 1 / sigma² is chi-squared with K - 2 degrees of freedom over the squares.
    squares = logit(rate).var() * size
    expected_sigma = np.sqrt(squares / 2) * np.exp(gammaln((size - 3) / 2) - gammaln(size / 2 - 1))
    assert posterior.parameters["mu"] == pytest.approx(logit(rate).mean(), abs=1e-4)
    assert posterior.parameters["sigma"] == pytest.approx(expected_sigma, rel=1e-3)


@settings(max_examples=60)
@given(
    size=st.sampled_from([5, 12, 60, 250]),
    mu=st.floats(-6, 6),
    sigma=st.sampled_from([0, 0.02, 0.3, 1.5, 4]),
    denominators=st.sampled_from([(1, 10), (10, 300), (5, 700_000), (10_000, 700_000)]),
    is_rounded=st.booleans(),
)
def test_any_population_converges_and_mirrors(size, mu, sigma, denominators, is_rounded):
    counts = as_counts(providers(size, mu, sigma, denominators), is_rounded=is_rounded)
    assume(counts.is_informative)
    low, high, n = (a[counts.rows] for a in (counts.low, counts.high, counts.n))
    summary, mirror = fit(counts), fit(Counts.of(n - high, n - low, n))
    assert (np.diff(summary.histogram) >= 0).all()
    assert summary.expected_rank.mean() == pytest.approx((size + 1) / 2, abs=1e-5)
    assert summary.mean == pytest.approx(1 - mirror.mean, abs=1e-5)
    assert summary.lower == pytest.approx(1 - mirror.upper, abs=2e-4)


@pytest.mark.parametrize(("mu", "sigma"), [(2, 1.5), (-3, 4), (0, 0)])
def test_thousands_of_tiny_providers_recover_the_truth(mu, sigma):
    """Empirical logits are a poor first guess here, so the grid has far to travel."""
    posterior = integrate(as_counts(providers(5_000, mu, sigma, (1, 10))))
    assert posterior.parameters == pytest.approx({"mu": mu, "sigma": sigma}, rel=0.1, abs=0.25)


def test_one_giant_far_from_identical_peers_keeps_its_own_rate():
    r = np.array([50_000] * 2_000 + [7_000_000])
    summary = fit(Counts.of(r, r, [100_000] * 2_000 + [10_000_000]))
    assert summary.mean[[0, -1]] == pytest.approx([0.5, 0.7], abs=5e-4)
    assert summary.expected_rank[[0, -1]] == pytest.approx([1_001.5, 1], abs=1e-4)


def test_a_grid_that_never_fits_gives_no_answer(monkeypatch):
    monkeypatch.setattr(exact, "GRID_SIZES", (5, 5, 5))
    with pytest.raises(NotConverged) as failure:
        integrate(as_counts(providers(300, 1, 0.7, (10, 100))))
    assert failure.value.diagnostics["node_spacing"] > 1.25
