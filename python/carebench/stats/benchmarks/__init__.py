"""Hierarchical estimates of provider performance, after Paddock (2014), Health Serv Res 49:1056.

    r ~ Binomial(n, θ),  logit θ ~ Normal(mu, sigma),  mu flat,  sigma ~ Uniform(0, 100)

An engine, `integrate` or `sample`, turns `Counts` into a `Posterior`, and `summarise` turns that
into estimates, `targets` into benchmarks and `check` into evidence of fit. Only `sample` takes
covariates or another distribution. Higher is better throughout: pass n - r where lower is.
"""

from carebench.stats.benchmarks.checks import Check, check, distribution_to_try, implausible
from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.exact import integrate
from carebench.stats.benchmarks.posterior import NotConverged, Posterior
from carebench.stats.benchmarks.sampling import sample
from carebench.stats.benchmarks.summary import Summary, summarise
from carebench.stats.benchmarks.targets import Target, targets

__all__ = [
    "Check",
    "Counts",
    "NotConverged",
    "Posterior",
    "Summary",
    "Target",
    "check",
    "distribution_to_try",
    "implausible",
    "integrate",
    "sample",
    "summarise",
    "targets",
]
