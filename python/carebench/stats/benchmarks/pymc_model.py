"""The model in PyMC, compiled with no fixed sizes so that one compile serves every population."""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carebench.stats.arrays import Floats
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.distributions import DISTRIBUTIONS, Distribution
from carebench.stats.benchmarks.likelihood import (
    MAX_TERMS,
    log_tail_difference,
    relative_coefficients,
)
from carebench.stats.benchmarks.posterior import MAX_SIGMA

log = logging.getLogger(__name__)

SLOPE_SD = 2.5
# PyMC's model context and PyTensor's compile cache are not safe to share between threads.
_COMPILING = threading.Lock()


def compiled_model(counts: Counts, distribution: str) -> Any:
    """A nutpie model with `scalars`, `slopes`, and `logits` in the order of `counts`' rows.

    nutpie's own compiler fixes the number of providers, and its result cannot be kept on disk.
    """
    from nutpie.compiled_pyfunc import from_pyfunc

    data = _data(counts)
    size, width = data["design"].shape
    with _COMPILING:
        evaluate = _compile(distribution, is_rounded="wide_n" in data)
    arrays = tuple(data.values())
    scalar_count = len(DISTRIBUTIONS[distribution].scalar_names)
    shapes = {"scalars": (scalar_count,), "slopes": (width,), "logits": (size,)}
    dimensions = scalar_count + width + size

    def log_density(point: Floats) -> tuple[float, Floats]:
        value, gradient, *_ = evaluate(point, *arrays)
        return float(value), gradient

    def reported(point: Floats) -> dict[str, Floats]:
        *_, scalars, logits = evaluate(point, *arrays)
        slopes = point[scalar_count : scalar_count + width]
        return {"scalars": scalars, "slopes": slopes, "logits": logits}

    def start(seed: int) -> Floats:
        """Near the mean empirical logit, with a sigma of about 1."""
        point: Floats = np.random.default_rng(seed).uniform(-0.5, 0.5, dimensions)
        point[:2] += data["rough_logits"].mean(), -np.log(MAX_SIGMA)
        return point

    return from_pyfunc(
        dimensions,
        lambda: log_density,
        lambda *seeds: reported,
        [np.dtype(float)] * len(shapes),
        list(shapes.values()),
        list(shapes),
        make_initial_point_fn=start,
    )


def _data(counts: Counts) -> dict[str, NDArray[Any]]:
    """A value for each provider and, if any numerator is open, lists of the further terms."""
    logits, variances = counts.normal_approximation()
    low, high, n, logits, precisions = (
        values.repeat(counts.copies)
        for values in (counts.low, counts.high, counts.n, logits, 1 / variances)
    )
    is_wide = high - low >= MAX_TERMS
    data: dict[str, NDArray[Any]] = {
        "design": np.ascontiguousarray(counts.design()[0]),
        "rough_logits": logits,
        "rough_precisions": precisions,
        "successes": np.where(is_wide, 0, low),
        "trials": np.where(is_wide, 0, n),
    }
    if (low == high).all():
        return data
    coefficients = relative_coefficients(low, np.where(is_wide, low, high), n)
    providers, extra = np.nonzero(coefficients[:, 1:])
    return data | {
        "term_providers": providers.copy(),
        "term_powers": extra + 1.0,
        "term_logs": np.log(coefficients[providers, extra + 1]),
        "wide_providers": np.flatnonzero(is_wide),
        "wide_low": low[is_wide],
        "wide_high": high[is_wide],
        "wide_n": n[is_wide],
    }


@cache
def _compile(distribution: str, *, is_rounded: bool) -> Callable[..., tuple[Floats, ...]]:
    """From a point and the data to the log density, its gradient, the scalars and the logits.

    A point holds the unconstrained scalars, then the slopes, then a step for each provider.
    """
    log.info("Compiling the %s model for PyMC. It is quicker the next time.", distribution)
    import pymc as pm
    import pytensor.tensor as pt
    from pytensor.graph import graph_replace

    example = _data(Counts.of([1], [1 + is_rounded], [200]))
    data = {
        name: pt.tensor(name, dtype=a.dtype, shape=[None] * a.ndim) for name, a in example.items()
    }
    family = DISTRIBUTIONS[distribution]
    with pm.Model() as model:
        logits = _logits(data, family)
        pm.Potential("likelihood", _log_likelihood(data, logits))

    point = pt.dvector("point")
    first = len(family.scalar_names)
    last = first + data["design"].shape[1]
    parts = {name: point[index] for index, name in enumerate(family.scalar_names)}
    parts |= {"slopes": point[first:last], "steps": point[last:]}
    scalars = pt.stack([model[name] for name in family.scalar_names])
    log_density, *reported = graph_replace(
        [model.logp(), *model.replace_rvs_by_values([scalars, logits])],
        {model.rvs_to_values[model[name]]: part for name, part in parts.items()},
    )
    log_density = pm.pytensorf.rewrite_pregrad(log_density)
    outputs = [log_density, pt.grad(log_density, point), *reported]
    compiled = pm.compile([point, *data.values()], outputs, mode="NUMBA")
    evaluate: Callable[..., tuple[Floats, ...]] = compiled.vm.jit_fn
    # Numba compiles at the first call, which must happen under the lock.
    evaluate(np.zeros(first + 1), *example.values())
    return evaluate


def _logits(data: dict[str, Any], family: Distribution) -> Any:
    """The second stage: logit = mu + covariates @ slopes + sigma * z, where z is from `family`.

    The sampler moves each logit in units of its approximate posterior given mu and sigma. That is
    the centred form for a large provider and the non-centred form for a small one, so that neither
    huge denominators nor a sigma near 0 make a funnel.
    """
    import pymc as pm
    import pytensor.tensor as pt

    design, precisions = data["design"], data["rough_precisions"]
    mu = pm.Flat("mu")
    sigma = pm.Uniform("sigma", 0, MAX_SIGMA)
    slopes = pm.Normal("slopes", 0, SLOPE_SD, shape=design.shape[1:])
    steps = pm.Flat("steps", shape=design.shape[:1])
    centres = mu + (design * slopes).sum(axis=1)
    kept = 1 / (1 + precisions * sigma**2)
    z = kept * precisions * sigma * (data["rough_logits"] - centres) + pt.sqrt(kept) * steps
    pm.Potential("second_stage", family.log_density(z, mu, sigma) + pt.log(kept) / 2)
    return centres + sigma * z


def _log_likelihood(data: dict[str, Any], logits: Any) -> Any:
    import pymc as pm
    import pytensor.tensor as pt

    first_terms = data["successes"] * logits - data["trials"] * pt.softplus(logits)
    if "wide_n" not in data:
        return first_terms
    providers = data["term_providers"]
    terms = pt.exp(data["term_logs"] + data["term_powers"] * logits[providers])
    other_terms = pt.log1p(pt.zeros_like(logits)[providers].inc(terms))
    wide = log_tail_difference(
        data["wide_low"],
        data["wide_high"],
        data["wide_n"],
        logits[data["wide_providers"]],
        xp=pt,
        log_cdf=lambda z: pm.logcdf(pm.Normal.dist(), z),
    )
    return (first_terms + other_terms).sum() + wide.sum()
