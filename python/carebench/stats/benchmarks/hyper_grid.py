"""A quadrature grid over (mu, sigma) that moves until it fits their posterior.

Rows are midpoints in u, where sigma = scale * sinh(u). That is linear near 0, where the posterior
is an even function of sigma, and logarithmic in its long tail, so the midpoint rule converges
exponentially whether or not sigma = 0 is plausible. Each row has its own range of mu, because mu is
less certain when sigma is large.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.posterior import MAX_SIGMA

# A range aims to end where the log density has fallen by this much: 6 SDs of a normal.
DROP = 18.0
# A grid fits when every figure from `HyperGrid.check` is below its limit.
LIMITS = {"edge_mass": 2e-5, "node_spacing": 1.25, "ripple": 1e-4}
MAX_FINENESS = 8


@dataclass(frozen=True)
class HyperGrid:
    """`size` rows from `u_start` to `u_end`, each with `size * fineness` values of mu."""

    scale: float
    u_start: float
    u_end: float
    mu_centres: Floats
    mu_radii: Floats
    fineness: int = 1

    @classmethod
    def guess(cls, counts: Counts, size: int) -> Self:
        """The grid that would fit if the empirical logits were normal with known variances."""
        logits, variances = counts.normal_approximation()
        scale = float(counts.copies @ variances**-2) ** -0.25
        ends = np.array([0, np.arcsinh(MAX_SIGMA / scale)])
        for remaining in reversed(range(4)):
            u = _midpoints(ends[0], ends[1], size)
            precisions = 1 / (variances + (scale * np.sinh(u[:, None])) ** 2)
            total, first, second = (counts.copies * logits ** np.c_[:3]) @ precisions.T
            deviance = (
                second - first**2 / total + np.log(total) - np.log(precisions) @ counts.copies
            )
            if remaining:
                ends = _u_range(scale, u, np.log(np.cosh(u)) - deviance / 2)
        return cls(scale, ends[0], ends[1], first / total, np.sqrt(2 * DROP / total))

    @property
    def size(self) -> int:
        return len(self.mu_centres)

    @property
    def u(self) -> Floats:
        return _midpoints(self.u_start, self.u_end, self.size)

    @property
    def sigma(self) -> Floats:
        """One column, which broadcasts against `mu`."""
        return self.scale * np.sinh(self.u[:, None])

    @property
    def mu(self) -> Floats:
        offsets = _midpoints(-1, 1, self.size * self.fineness)
        return self.mu_centres[:, None] + self.mu_radii[:, None] * offsets

    @property
    def log_areas(self) -> Floats:
        """The log prior mass of each row's cells, up to a constant."""
        return np.log(np.cosh(self.u) * self.mu_radii)[:, None]

    def check(self, log_masses: Floats) -> dict[str, float]:
        """The mass on the open edges, the widest node spacing in posterior SDs, and the ripple.

        Where sigma is less than the step in mu, the priors of a row sum to a comb instead of a
        smooth curve. The ripple is the shift that this gives to a quantile, on the logit scale.
        """
        masses = normalised(log_masses)
        is_open = [self.u_start > 0, self.u_end < np.arcsinh(MAX_SIGMA / self.scale)]
        edge_mass = masses[:, [0, -1]].sum() + masses[[0, -1]].sum(axis=1) @ is_open
        along_mu = np.abs(np.diff(log_masses, 2)) * masses[:, 1:-1]
        along_u = np.abs(np.diff(_log_row_sums(log_masses), 2)) * masses[1:-1].sum(axis=1)
        spacing = np.sqrt(max(along_mu.sum(), along_u.sum()))
        steps = 2 * self.mu_radii[:, None] / masses.shape[1]
        ripple = (masses * steps / np.pi * np.exp(-2 * (np.pi * self.sigma / steps) ** 2)).sum()
        return dict(zip(LIMITS, map(float, (edge_mass, spacing, ripple)), strict=True))

    def moved(self, log_masses: Floats, size: int) -> HyperGrid:
        """The grid that these log posterior masses call for."""
        u_start, u_end = _u_range(self.scale, self.u, _log_row_sums(log_masses))
        starts, ends = _ranges(self.mu, log_masses, 1 + 2 * self.sigma[:, 0])
        u = _midpoints(u_start, u_end, size)
        centres = np.interp(u, self.u, (starts + ends) / 2)
        # Past the old rows, the uncertainty of mu is taken to follow sigma.
        radii = np.interp(u, self.u, (ends - starts) / 2 / np.cosh(self.u)) * np.cosh(u)
        is_rippled = self.check(log_masses)["ripple"] >= LIMITS["ripple"]
        fineness = min(self.fineness + is_rippled, MAX_FINENESS)
        return HyperGrid(self.scale, u_start, u_end, centres, radii, fineness)


def normalised(log_masses: Floats) -> Floats:
    masses = np.exp(log_masses - log_masses.max())
    return masses / float(masses.sum())


def _log_row_sums(log_masses: Floats) -> Floats:
    sums: Floats = np.logaddexp.reduce(log_masses, axis=1)
    return sums


def _midpoints(start: float, end: float, size: int) -> Floats:
    return start + (end - start) * (np.arange(size) + 0.5) / size


def _u_range(scale: float, u: Floats, log_masses: Floats) -> Floats:
    ends = np.concatenate(_ranges(u[None], log_masses[None], 1.2, is_even=u[0] < u[1] - u[0]))
    largest = np.arcsinh(MAX_SIGMA / scale)
    return np.clip(ends, [0, (u[1] - u[0]) / 2], [0.9 * largest, largest])


def _ranges(
    nodes: Floats, values: Floats, stride: Floats | float, is_even: bool = False
) -> tuple[Floats, Floats]:
    """Where each row's log density is within DROP of its peak.

    A peak that is off the grid or between two nodes is placed by a parabola. Otherwise the nodes
    show the range, whatever the shape. An even function may peak at the first node. No range goes
    more than `stride` past the nodes, since a parabola is a poor guide far from a peak.
    """
    size = values.shape[1]
    rows = np.arange(len(values))
    best = values.argmax(axis=1)
    middle = np.clip(best, 1, size - 2)
    left, centre, right = (values[rows, middle + shift] for shift in (-1, 0, 1))
    curvature = np.maximum(2 * centre - left - right, 2 * DROP / size**2)
    peak = middle + np.clip((right - left) / (2 * curvature), -4 * size, 4 * size)
    radius = np.sqrt(2 * DROP / curvature)

    depths = np.sqrt(values[rows, best, None] - values)
    start, end = _first_within_drop(depths), size - 1 - _first_within_drop(depths[:, ::-1])

    is_hidden = (best == size - 1) | (curvature > 4) | (best == 0)
    is_hidden &= ~((best == 0) & is_even)
    step = nodes[:, 1] - nodes[:, 0]
    starts = nodes[:, 0] + step * np.where(is_hidden, peak - radius, start)
    ends = nodes[:, 0] + step * np.where(is_hidden, peak + radius, end)
    return (
        np.clip(starts, nodes[:, 0] - stride, nodes[:, -1] + stride / 4),
        np.clip(ends, nodes[:, 0] - stride / 4, nodes[:, -1] + stride),
    )


def _first_within_drop(depths: Floats) -> Floats:
    """The fractional node at which the root of the fall, linear for a normal, reaches its limit."""
    rows, limit = np.arange(len(depths)), np.sqrt(DROP)
    first = (depths < limit).argmax(axis=1)
    rise = np.abs(np.diff(depths))[rows, np.maximum(first - 1, 0)]
    reach = (limit - depths[rows, first]) / np.maximum(rise, 1e-9)
    result: Floats = first - np.minimum(reach, depths.shape[1])
    return result
