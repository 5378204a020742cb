"""The procedure's side of a model: a linear risk, or in a procedure group a subtype."""

from dataclasses import dataclass

import numpy as np

from carebench.fits.surgical.cases import Cases, Population
from carebench.stats.design_matrix import Floats, Indices
from carebench.stats.procedure_risk import cross_fit, linear_risks


@dataclass(frozen=True)
class ProcedureTerms:
    """Columns to predict with, one row a code, and to fit on, one row a fitted case.

    `by_code` has one more row, the last, for a code that is in no list.
    """

    names: list[str]
    by_code: Floats
    by_case: Floats


def linear_risk_terms(cases: Cases, rows: Indices, events: Floats) -> ProcedureTerms:
    """The universal model's term, learned from the cases at `rows`."""
    by_code, by_case = cross_fit(
        linear_risks, cases.codes[rows], events, cases.folds[rows], len(cases.procedure_codes) + 1
    )
    return ProcedureTerms(["linear_risk"], by_code[:, None], by_case[:, None])


def subtype_terms(cases: Cases, rows: Indices, population: Population) -> ProcedureTerms:
    """An indicator for each subtype at `rows`, but for the first in alphabetical order."""
    codes = cases.codes[rows]
    _, *subtypes = sorted({population.subtypes[code] for code in np.unique(codes)})
    by_code = np.zeros((len(cases.procedure_codes) + 1, len(subtypes)))
    for code, own in population.subtypes.items():
        by_code[code] = [own == subtype for subtype in subtypes]
    return ProcedureTerms([f"subtype={subtype}" for subtype in subtypes], by_code, by_code[codes])
