"""The shapes that the providers' logits can take around mu, in units of sigma.

Each has a log density for PyMC, which declares the priors of any further parameters, and draws
from the same density in NumPy for the predictive checks.
"""

from typing import Any, override

import numpy as np
from scipy.special import digamma, polygamma

from carebench.stats.arrays import Floats

type Draws = dict[str, Floats]


class Distribution:
    """The normal, which the others depart from."""

    scalar_names: tuple[str, ...] = ("mu", "sigma")

    def log_density(self, z: Any, mu: Any, sigma: Any) -> Any:
        """Up to a constant."""
        return -(z**2) / 2

    def draw(self, random: np.random.Generator, given: Draws, size: tuple[int, int]) -> Floats:
        """Values of z, with one row for each row of the `given` parameters."""
        return random.standard_normal(size)

    def moments(self, given: Draws) -> Draws:
        """The mean and SD of the logits."""
        return {"mu": given["mu"], "sigma": given["sigma"]}


class StudentT(Distribution):
    """Four degrees of freedom, scaled to an SD of 1."""

    @override
    def log_density(self, z: Any, mu: Any, sigma: Any) -> Any:
        return -2.5 * np.log1p(z**2 / 2)

    @override
    def draw(self, random: np.random.Generator, given: Draws, size: tuple[int, int]) -> Floats:
        return random.standard_t(4, size) / 2**0.5


class Beta(Distribution):
    """θ ~ Beta(a, b), with mu = log(a / b) and sigma² = 1 / a + 1 / b.

    Those are the mean and variance of logit θ when a and b are large, so the normal's priors suit.
    """

    @override
    def log_density(self, z: Any, mu: Any, sigma: Any) -> Any:
        import pytensor.tensor as pt

        a, b = _beta_shapes(mu, sigma)
        x = mu + sigma * z
        constant = pt.log(sigma) + pt.gammaln(a + b) - pt.gammaln(a) - pt.gammaln(b)
        return constant + a * x - (a + b) * pt.softplus(x)

    @override
    def draw(self, random: np.random.Generator, given: Draws, size: tuple[int, int]) -> Floats:
        # The log of a gamma variate, in a form that does not underflow for a small shape.
        first, second = (
            np.log(random.gamma(shape + 1, size=size)) - random.exponential(size=size) / shape
            for shape in _beta_shapes(given["mu"], given["sigma"])
        )
        z: Floats = (first - second - given["mu"]) / given["sigma"]
        return z

    @override
    def moments(self, given: Draws) -> Draws:
        a, b = _beta_shapes(given["mu"], given["sigma"])
        return {"mu": digamma(a) - digamma(b), "sigma": np.sqrt(polygamma(1, a) + polygamma(1, b))}


class Mixture(Distribution):
    """Two normals with an overall mean of 0 and SD of 1.

    `weight` is the first one's share. 2 * `separation` - 1 is the correlation between z and being
    in the first. `contrast` is the log of the ratio of their SDs. The priors treat both alike, so
    chains that swap them still agree on everything that is reported.
    """

    scalar_names = ("mu", "sigma", "weight", "separation", "contrast")

    @override
    def log_density(self, z: Any, mu: Any, sigma: Any) -> Any:
        import pymc as pm
        import pytensor.tensor as pt

        shape = pm.Beta("weight", 2, 2), pm.Beta("separation", 2, 2), pm.Normal("contrast", 0, 0.75)
        return pt.logaddexp(
            *(pt.log(share / sd) - ((z - mean) / sd) ** 2 / 2 for share, mean, sd in _parts(*shape))
        )

    @override
    def draw(self, random: np.random.Generator, given: Draws, size: tuple[int, int]) -> Floats:
        shape = given["weight"], given["separation"], given["contrast"]
        (share, mean, sd), (_, other_mean, other_sd) = _parts(*shape)
        z = random.standard_normal(size)
        is_first = random.random(size) < share
        mixed: Floats = np.where(is_first, mean + sd * z, other_mean + other_sd * z)
        return mixed


DISTRIBUTIONS = {
    "normal": Distribution(),
    "student_t": StudentT(),
    "beta": Beta(),
    "mixture": Mixture(),
}


def _beta_shapes(mu: Any, sigma: Any) -> tuple[Any, Any]:
    return (1 + np.exp(mu)) / sigma**2, (1 + np.exp(-mu)) / sigma**2


def _parts(weight: Any, separation: Any, contrast: Any) -> list[tuple[Any, Any, Any]]:
    """Each normal's share, mean and SD."""
    correlation, ratio, odds = 2 * separation - 1, np.exp(contrast), weight / (1 - weight)
    sd = ((1 - correlation**2) / (weight * ratio**2 + 1 - weight)) ** 0.5
    return [
        (weight, correlation / odds**0.5, sd * ratio),
        (1 - weight, -correlation * odds**0.5, sd),
    ]
