"""The model in PyMC, compiled once for each of a few sizes and then given any population's data."""

import threading
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.likelihood import (
    MAX_TERMS,
    log_tail_difference,
    relative_coefficients,
)
from carebench.stats.benchmarks.posterior import MAX_SIGMA

SMALLEST_SIZE = 64
# PyMC's model context and PyTensor's compile cache are not safe to share between threads.
_COMPILING = threading.Lock()


def compiled_model(counts: Counts) -> Any:
    """A nutpie model whose first `logits` are the providers', in the order of `counts`' rows."""
    size = SMALLEST_SIZE
    while size < len(counts.rows):
        size *= 4
    with _COMPILING:
        return _compile(size).with_data(**_data(counts, size))


def _data(counts: Counts, size: int) -> dict[str, NDArray[Any]]:
    """Providers padded to `size` with n = 0, and lists of any length for the open numerators."""
    logits, variances = counts.normal_approximation()
    low, high, n, logits, precisions = (
        np.pad(values.repeat(counts.copies), (0, size - len(counts.rows)))
        for values in (counts.low, counts.high, counts.n, logits, 1 / variances)
    )
    is_wide = high - low >= MAX_TERMS
    coefficients = relative_coefficients(low, np.where(is_wide, low, high), n)
    providers, extra = np.nonzero(coefficients[:, 1:])
    return {
        "rough_logits": logits,
        "rough_precisions": precisions,
        "successes": np.where(is_wide, 0, low),
        "trials": np.where(is_wide, 0, n),
        "term_providers": providers.astype(np.int32),
        "term_powers": extra + 1.0,
        "term_logs": np.log(coefficients[providers, extra + 1]),
        "wide_providers": np.flatnonzero(is_wide).astype(np.int32),
        "wide_low": low[is_wide],
        "wide_high": high[is_wide],
        "wide_n": n[is_wide],
    }


@cache
def _compile(size: int) -> Any:
    import nutpie
    import pymc as pm

    # Two rows in every list, so that no length is taken to be fixed or broadcast.
    example = Counts.of([1, 1, 50, 50], [3, 3, 99, 99], [200] * 4)
    with pm.Model() as model:
        data = {name: pm.Data(name, values) for name, values in _data(example, size).items()}
        logits = pm.Deterministic("logits", _normal_logits(data, size))
        pm.Potential("likelihood", _log_likelihood(data, logits))
    return nutpie.compile_pymc_model(model, freeze_model=False, var_names=["mu", "sigma", "logits"])


def _normal_logits(data: dict[str, Any], size: int) -> Any:
    """The second stage: logits ~ Normal(mu, sigma).

    The sampler moves each logit in units of its approximate posterior given mu and sigma. That is
    the centred form for a large provider and the non-centred form for a small one, so that neither
    huge denominators nor a sigma near 0 make a funnel.
    """
    import pymc as pm
    import pytensor.tensor as pt

    mu = pm.Flat("mu")
    sigma = pm.Uniform("sigma", 0, MAX_SIGMA, initval=1)
    steps = pm.Flat("steps", shape=size)
    information = data["rough_precisions"] * sigma**2
    kept = 1 / (1 + information)
    deviates = kept * information * (data["rough_logits"] - mu) / sigma + pt.sqrt(kept) * steps
    pm.Potential("second_stage", (pt.log(kept) - deviates**2).sum() / 2)
    return mu + sigma * deviates


def _log_likelihood(data: dict[str, Any], logits: Any) -> Any:
    import pymc as pm
    import pytensor.tensor as pt

    first_terms = data["successes"] * logits - data["trials"] * pt.softplus(logits)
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
