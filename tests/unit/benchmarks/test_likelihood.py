import numpy as np
import pytest
from scipy.special import expit, logsumexp
from scipy.stats import binom

from carebench.stats.benchmarks.likelihood import log_likelihood


@pytest.mark.parametrize(
    ("low", "high", "n", "tolerance"),
    [
        (0, 0, 12, 1e-12),
        (7, 7, 12, 1e-12),
        (495, 505, 1_000, 1e-10),
        (2_985, 3_000, 3_000, 1e-10),
        # The widest range that is summed, then the narrowest that is not, at 1% of n.
        (16, 46, 3_100, 1e-10),
        (16, 48, 3_200, 2e-3),
        (0, 3_423, 684_730, 1e-5),
        (3_424, 10_270, 684_730, 1e-5),
        (681_307, 684_730, 684_730, 1e-5),
        (346_500, 353_500, 700_000, 1e-5),
    ],
)
def test_the_likelihood_is_the_sum_over_every_numerator(low, high, n, tolerance):
    """The tolerance is on the log scale, and holds 8 SDs into both tails."""
    ends = np.array([low + 0.5, high + 0.5])
    logits, sds = np.log(ends / (n + 1 - ends)), np.sqrt(1 / ends + 1 / (n + 1 - ends))
    x = np.sort((logits + np.minimum(sds, 0.5) * np.linspace(-8, 8, 81)[:, None]).ravel())
    expected = logsumexp(binom.logpmf(np.c_[low : high + 1], n, expit(x)), axis=0)
    actual = log_likelihood(*np.array([[low], [high], [n]], dtype=float), x)[0]
    gaps = actual - expected
    assert np.abs(gaps - gaps[expected.argmax()]).max() < tolerance


def test_rows_of_different_widths_do_not_affect_each_other():
    rows = np.array([[3, 3, 9], [495, 505, 1_000], [500, 1_500, 100_000]], dtype=float)
    x = np.linspace(-800, 800, 41)
    together = log_likelihood(*rows.T, x)
    assert np.isfinite(together).all()
    assert together == pytest.approx(np.vstack([log_likelihood(*row[:, None], x) for row in rows]))
