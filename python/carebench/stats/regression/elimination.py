"""Backward elimination of whole predictors from a logistic model, by Wald tests.

A predictor with coefficients b and covariance V has the statistic b' V⁻¹ b, which is chi-squared
with one degree of freedom for each of its columns. The predictor with the largest p goes first.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from carebench.stats.arrays import Floats, Mask
from carebench.stats.regression.block_design import BlockDesign
from carebench.stats.regression.laplace import LogisticFit, fit_logistic

SIGNIFICANCE = 0.05
# Above a p of SIGNIFICANCE + this / sqrt(events), the choice is clear without a refit, so the last
# fit is updated instead (Lawless and Singhal, Biometrics 1978;34:318). Its error shrinks that way.
_MARGIN = 1.0
# A large model starts from a fit on the rarer outcome and one in this many of the other cases.
_THINNING, _LARGE = 16, 50_000


@dataclass(frozen=True)
class WaldTest:
    predictor: str
    statistic: float
    degrees_of_freedom: int

    @property
    def p_value(self) -> float:
        return float(chdtrc(self.degrees_of_freedom, self.statistic))


@dataclass(frozen=True)
class Selection:
    """A model on the `is_used` columns of a design, with the tests that `dropped` the rest."""

    is_used: Mask
    fit: LogisticFit
    dropped: tuple[WaldTest, ...] = ()

    @property
    def coefficients(self) -> Floats:
        """One for each column of the whole design."""
        coefficients = np.zeros(len(self.is_used))
        coefficients[self.is_used] = self.fit.coefficients
        return coefficients


class Elimination:
    """`owners` names the predictor, and `prior_sd` gives the prior, of each slope of `design`."""

    def __init__(
        self, design: BlockDesign, events: Floats, owners: Sequence[str], prior_sd: Floats
    ) -> None:
        self.design, self.events, self.prior_sd = design, events, prior_sd
        self.owners = np.array(["", *owners])

    def full(self) -> Selection:
        start = self._rough_fit() if len(self.events) >= _LARGE else None
        fit = fit_logistic(self.design, self.events, prior_sd=self.prior_sd, start=start)
        return Selection(np.ones(self.design.width, dtype=bool), fit)

    def tests(self, model: Selection) -> list[WaldTest]:
        """The test of each predictor in the model."""
        owners, tests = self.owners[model.is_used], []
        for predictor in dict.fromkeys(owners[1:]):
            own = np.flatnonzero(owners == predictor)
            slopes, covariance = model.fit.coefficients[own], model.fit.covariance[own][:, own]
            statistic = slopes @ np.linalg.solve(covariance, slopes)
            tests.append(WaldTest(str(predictor), float(statistic), len(own)))
        return tests

    def without(self, model: Selection, predictor: str) -> Selection:
        return self._refit(self._drop(model, predictor))

    def reduce(self, model: Selection) -> Selection:
        """Drop predictors until all that remain are significant."""
        is_fitted = True
        rarer_count = min(self.events.sum(), len(self.events) - self.events.sum())
        clearly_out = SIGNIFICANCE + _MARGIN / rarer_count**0.5
        while True:
            worst = max(self.tests(model), key=lambda test: test.p_value, default=None)
            if worst and worst.p_value > (SIGNIFICANCE if is_fitted else clearly_out):
                model = replace(self._drop(model, worst.predictor), dropped=(*model.dropped, worst))
                is_fitted = False
            elif is_fitted:
                return model
            else:
                model, is_fitted = self._refit(model), True

    def _rough_fit(self) -> LogisticFit:
        rare, common = sorted((np.flatnonzero(self.events == own) for own in (0, 1)), key=len)
        rows = np.append(rare, common[::_THINNING])
        trials = np.where(np.arange(len(rows)) < len(rare), 1.0, _THINNING)
        events = self.events[rows] * trials
        return fit_logistic(self.design.take(rows), events, trials=trials, prior_sd=self.prior_sd)

    def _drop(self, model: Selection, predictor: str) -> Selection:
        """The normal approximation to the fit, given that the predictor's slopes are 0."""
        out = self.owners[model.is_used] == predictor
        coefficients, covariance = model.fit.coefficients, model.fit.covariance
        pull = np.linalg.solve(covariance[out][:, out], covariance[out][:, ~out]).T
        fit = replace(
            model.fit,
            coefficients=coefficients[~out] - pull @ coefficients[out],
            covariance=covariance[~out][:, ~out] - pull @ covariance[out][:, ~out],
        )
        return replace(model, is_used=model.is_used & (self.owners != predictor), fit=fit)

    def _refit(self, model: Selection) -> Selection:
        design, prior_sd = self.design.select(model.is_used), self.prior_sd[model.is_used[1:]]
        return replace(
            model, fit=fit_logistic(design, self.events, prior_sd=prior_sd, start=model.fit)
        )
