"""The patient's side of a model: which terms the cases support, with missing values imputed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from carebench.fits.surgical.cases import Cases
from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.imputation import Imputation, fit_imputation, missing_patterns
from carebench.stats.regression.terms import Predictor, Term, expand

MIN_KNOWN_VALUES = 25


@dataclass(frozen=True)
class PatientTerms:
    """`matrix` has a row for every profile and a column for each of `terms`, the `ok` ones."""

    statuses: dict[Term, str]
    terms: list[Term]
    imputation: Imputation
    missing_patterns: list[Mask]
    matrix: Floats

    @classmethod
    def of(cls, statuses: dict[Term, str], imputation: Imputation, profile_values: Floats) -> Self:
        terms = [term for term, status in statuses.items() if status == "ok"]
        matrix = expand(profile_values, terms)
        patterns = [pattern for pattern, _ in missing_patterns(np.isnan(matrix))]
        return cls(statuses, terms, imputation, patterns, imputation.fill(matrix))

    def design(self, profiles: Indices, columns: Floats) -> DesignMatrix:
        return DesignMatrix.of_profiles(self.matrix, profiles, columns)

    @property
    def scales(self) -> Floats:
        """The unit in which a slope's prior is stated: 1 for a class, one SD for a number."""
        deviations = np.sqrt(np.diag(self.imputation.covariance))
        return np.where(self.imputation.is_indicator, 1.0, deviations)


def learn_patient_terms(
    cases: Cases, predictors: Sequence[Predictor], is_learned_from: Mask
) -> PatientTerms:
    """Choose terms and take their moments from some of the cases, then fill in every profile."""
    sizes = np.bincount(cases.profiles[is_learned_from], minlength=len(cases.profile_values))
    values, counts = cases.profile_values[sizes > 0], sizes[sizes > 0].astype(float)
    statuses = {
        term: _status(term, values[:, predictor.position], counts)
        for predictor in predictors
        for term in _terms(predictor, values[:, predictor.position])
    }
    terms = [term for term, status in statuses.items() if status == "ok"]
    is_indicator = np.array([not term.is_linear for term in terms], dtype=bool)
    imputation = fit_imputation(expand(values, terms), counts, is_indicator)
    return PatientTerms.of(statuses, imputation, cases.profile_values)


def _terms(predictor: Predictor, values: Floats) -> list[Term]:
    """If no case is in the reference class, the first class that has one takes its place.

    The other classes would otherwise add up to the intercept, and have no estimates of their own.
    """
    terms = predictor.terms()
    present = [term for term in terms if not term.is_linear and (term.of(values) == 1).any()]
    if not present or any(term.is_reference for term in present):
        return terms
    return [replace(term, is_reference=term is present[0]) for term in terms]


def _status(term: Term, values: Floats, counts: Floats) -> str:
    known_count = counts @ ~np.isnan(values)
    if known_count < MIN_KNOWN_VALUES:
        return "too_few_values" if known_count else "no_data"
    if term.is_reference:
        return "reference"
    return "ok" if np.ptp(term.of(values[~np.isnan(values)])) else "no_variation"
