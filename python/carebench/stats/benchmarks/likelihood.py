"""The probability of a numerator, or of a range of numerators, as a function of x = logit θ."""

from typing import Any

import numpy as np
from scipy.special import log_ndtr

from carebench.stats.arrays import Floats

# Ranges of up to this many numerators are summed. A wider range from a rounded percent has ends
# that are either 0 and n or at least half this far from both, where `normal_deviate` is accurate.
MAX_TERMS = 32
# A normal deviate whose tail is zero for every purpose.
FAR = 1e6


def log_likelihood(low: Floats, high: Floats, n: Floats, x: Floats) -> Floats:
    """log P(low <= r <= high), up to a constant in each row, with one column for each sorted x."""
    is_wide = high - low >= MAX_TERMS
    if not is_wide.any():
        return _log_sum(low, high, n, x)
    result = np.empty((len(n), len(x)))
    result[~is_wide] = _log_sum(low[~is_wide], high[~is_wide], n[~is_wide], x)
    result[is_wide] = log_tail_difference(
        low[is_wide, None], high[is_wide, None], n[is_wide, None], x
    )
    return result


def relative_coefficients(low: Floats, high: Floats, n: Floats) -> Floats:
    """C(n, low + j) / C(n, low) in column j, and 0 past `high`."""
    r = low[:, None] + np.arange((high - low).max(initial=0) + 1)
    ratios = np.where(r <= high[:, None], (n[:, None] - r + 1) / np.maximum(r, 1), 0)
    ratios[:, 0] = 1
    return np.cumprod(ratios, axis=1)


def _log_sum(low: Floats, high: Floats, n: Floats, x: Floats) -> Floats:
    """The sum of binomial terms is one term times a polynomial in exp(x): a matrix product."""
    result: Floats = np.column_stack([low, n]) @ np.array([x, -np.logaddexp(0, x)])
    if (high > low).any():
        upward = relative_coefficients(low, high, n)
        downward = relative_coefficients(n - high, n - low, n)
        downward *= upward[np.arange(len(n)), (high - low).astype(int), None]
        # Summing from the end nearer to θ keeps every power at or below 1.
        powers = np.exp(-np.outer(np.arange(upward.shape[1]), np.abs(x)))
        half = np.searchsorted(x, 0)
        result[:, :half] += np.log(upward @ powers[:, :half])
        result[:, half:] += np.log(downward @ powers[:, half:]) + np.outer(high - low, x[half:])
    return result


def log_tail_difference(
    low: Any, high: Any, n: Any, x: Any, xp: Any = np, log_cdf: Any = log_ndtr
) -> Any:
    """log(P(r >= low) - P(r > high)), in the tail that loses no digits.

    `xp` is NumPy or pytensor.tensor, and `log_cdf` is its log of the standard normal CDF.
    """
    first = xp.where(low > 0, normal_deviate(xp.maximum(low, 1), n, x, xp), FAR)
    beyond = xp.where(high < n, normal_deviate(xp.minimum(high + 1, n), n, x, xp), -FAR)
    larger = log_cdf(xp.minimum(first, -beyond))
    smaller = log_cdf(xp.minimum(beyond, -first))
    return larger + xp.log1p(-xp.exp(smaller - larger))


def normal_deviate(k: Any, n: Any, x: Any, xp: Any) -> Any:
    """The z for which P(r >= k) = Φ(z), by Barndorff-Nielsen's r* = w + log(q / w) / w.

    P(r >= k) is the CDF at x of the logit of a Beta(k, n - k + 1); w is that density's signed root
    deviance and q its standardised score. The error is below 1e-4 from 16 successes and failures
    up, and shrinks as their number to the power 1.5. The incomplete beta function is many times
    slower at large n, and underflows in the tails.
    """
    total = n + 1
    rate = k / total
    sd = xp.sqrt(k * (1 - rate))
    softplus = xp.logaddexp(0, x)
    score = (xp.exp(x - softplus) - rate) * (total / sd)
    peak = k * xp.log(rate) + (total - k) * xp.log1p(-rate)
    deviance = 2 * (peak - k * x + total * softplus)
    # At the peak the formula is 0 / 0, so its series takes over.
    is_central = xp.abs(score) < 0.01
    root = xp.sign(score + is_central) * xp.sqrt(xp.where(is_central, 1, deviance))
    correction = xp.log(xp.where(is_central, 1, score / root)) / root
    return xp.where(is_central, score + (1 - 2 * rate) / (3 * sd), root + correction)
