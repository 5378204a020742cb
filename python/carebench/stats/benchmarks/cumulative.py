"""CDFs and quantiles of smooth densities that are known as masses at evenly spaced nodes."""

import numpy as np
from numpy.polynomial import polynomial

from carebench.stats.arrays import Floats, Indices

# The running totals that a quantile is interpolated from, relative to the last one below it.
NEIGHBOURS = np.arange(-3, 5)
# Euler-Maclaurin weights of the differences between masses 1, 2 and 3 nodes to either side.
END_CORRECTIONS = (7843 / 120960, -211 / 15120, 191 / 120960)


def _cdf_polynomial() -> Floats:
    """The matrix from neighbouring running totals to the coefficients of the local CDF.

    The CDF is the moving average, one node wide, of the curve through the running totals.
    """
    through = np.linalg.inv(polynomial.polyvander(NEIGHBOURS, len(NEIGHBOURS) - 1))
    derivative = np.diag(np.arange(1.0, len(NEIGHBOURS)), k=1)
    second = derivative @ derivative
    result: Floats = (np.eye(len(NEIGHBOURS)) + second / 24 + second @ second / 1920) @ through
    return result


CDF_POLYNOMIAL = _cdf_polynomial()
DENSITY_POLYNOMIAL = polynomial.polyder(CDF_POLYNOMIAL)


def cdf_at_nodes(masses: Floats) -> Floats:
    """The mass below each node, along the first axis."""
    below = np.cumsum(masses, axis=0) - masses / 2
    for distance, weight in enumerate(END_CORRECTIONS, start=1):
        below[distance:] += weight * masses[:-distance]
        below[:-distance] -= weight * masses[distance:]
    return below


def shares_below(size: int, positions: Floats) -> Floats:
    """How much of the mass at each of `size` nodes counts as below each position, one a column."""
    last, part = np.divmod(positions - 0.5, 1)
    of_totals = part[:, None] ** np.arange(len(NEIGHBOURS)) @ CDF_POLYNOMIAL
    is_included = np.arange(size)[:, None, None] <= last[:, None] + NEIGHBOURS
    shares: Floats = (is_included * of_totals).sum(axis=2)
    return shares


def neighbourhoods(totals: Floats, rows: Indices, nodes: Indices) -> Floats:
    """The running totals around `nodes` in those rows of `totals`, along a new last axis."""
    columns = nodes[..., None] + NEIGHBOURS
    found = totals[rows[..., None], columns.clip(0, totals.shape[1] - 1)]
    return np.where(columns < 0, 0, found)


def crossings(neighbours: Floats, levels: Floats) -> Floats:
    """How many nodes past the middle of each neighbourhood the CDF reaches its level."""
    cdf, density = neighbours @ CDF_POLYNOMIAL.T, neighbours @ DENSITY_POLYNOMIAL.T
    before, after = neighbours[..., 3], neighbours[..., 4]
    part = (levels - before) / (after - before)
    for _ in range(3):
        powers = np.vander(part.ravel(), len(NEIGHBOURS), increasing=True).reshape(cdf.shape)
        excess = np.einsum("...i,...i", powers, cdf) - levels
        slope = np.maximum(np.einsum("...i,...i", powers[..., :-1], density), 1e-12)
        part = np.clip(part - excess / slope, -0.5, 1.5)
    # A running total includes its own node, so it stands half a node further on.
    return part + 0.5
