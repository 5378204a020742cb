"""Hierarchical estimates of provider performance, after Paddock (2014), Health Serv Res 49:1056.

    r ~ Binomial(n, θ),  logit θ ~ Normal(mu, sigma),  mu flat,  sigma ~ Uniform(0, 100)

An engine, `integrate` or `sample`, turns `Counts` into a `Posterior`, and `summarise` turns that
into estimates and benchmarks. Higher is better throughout: pass n - r where lower is.
"""

from carebench.stats.benchmarks.counts import Counts
from carebench.stats.benchmarks.exact import integrate
from carebench.stats.benchmarks.posterior import NotConverged, Posterior
from carebench.stats.benchmarks.sampling import sample
from carebench.stats.benchmarks.summary import Summary, summarise
from carebench.stats.benchmarks.targets import Target, targets

__all__ = [
    "Counts",
    "NotConverged",
    "Posterior",
    "Summary",
    "Target",
    "integrate",
    "sample",
    "summarise",
    "targets",
]
