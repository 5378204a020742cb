"""Buck's imputation: a missing term is its linear regression on the terms that are present.

    x[missing] = mean[missing] + C[missing, present] C[present, present]⁻¹ (x - mean)[present]

Buck, J R Stat Soc B 1960;22:302. He takes the moments from complete cases, of which a registry
that changed its form may have none. Here each pair of terms uses the cases that have both.
"""

from dataclasses import dataclass

import numpy as np

from carebench.stats.arrays import Floats, Indices, Mask

_RIDGE = 1e-6


@dataclass(frozen=True)
class Imputation:
    """The terms' moments. An imputed indicator is clipped to 0..1."""

    means: Floats
    covariance: Floats
    is_indicator: Mask

    def regression(self, is_missing: Mask) -> tuple[Floats, Floats]:
        """An intercept and a row of weights for each missing term. Missing terms weigh 0."""
        present = self.covariance[~is_missing]
        weights = np.zeros((is_missing.sum(), len(is_missing)))
        weights[:, ~is_missing] = np.linalg.solve(present[:, ~is_missing], present[:, is_missing]).T
        return self.means[is_missing] - weights @ self.means, weights

    def fill(self, terms: Floats) -> Floats:
        """`terms` with every NaN imputed."""
        is_missing = np.isnan(terms)
        filled = np.where(is_missing, 0.0, terms)
        for pattern, rows in missing_patterns(is_missing):
            intercepts, weights = self.regression(pattern)
            imputed = intercepts + filled[rows] @ weights.T
            np.clip(imputed, 0, 1, out=imputed, where=self.is_indicator[pattern])
            filled[rows[:, None], pattern] = imputed
        return filled


def fit_imputation(terms: Floats, counts: Floats, is_indicator: Mask) -> Imputation:
    """Learn from rows that stand for `counts` cases each. Every term must vary among them."""
    is_known = ~np.isnan(terms)
    root = np.sqrt(counts)[:, None]
    known = is_known * root
    pair_counts = known.T @ known
    means = counts @ np.where(is_known, terms, 0.0) / np.diag(pair_counts)
    centred = np.where(is_known, terms - means, 0.0) * root
    covariance = centred.T @ centred / np.maximum(pair_counts, 1)

    # Pairs taken from different cases can contradict each other, which shows as a negative
    # eigenvalue. A ridge of twice its size makes every regression well defined.
    variances = np.diag(covariance)
    correlation = covariance / np.sqrt(np.outer(variances, variances))
    ridge = _RIDGE - 2 * np.linalg.eigvalsh(correlation).min(initial=0)
    covariance += np.diag(ridge * variances)
    return Imputation(means, covariance, is_indicator)


def missing_patterns(is_missing: Mask) -> list[tuple[Mask, Indices]]:
    """Each combination of missing terms that occurs, with its rows."""
    rows = np.flatnonzero(is_missing.any(axis=1))
    if not len(rows):
        return []
    packed = np.packbits(is_missing[rows], axis=1)
    order = np.lexsort(packed.T)
    starts = np.flatnonzero(np.diff(packed[order], axis=0).any(axis=1)) + 1
    return [(is_missing[same[0]], same) for same in np.split(rows[order], starts)]
