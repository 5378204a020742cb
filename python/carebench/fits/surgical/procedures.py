"""The procedure's side of a model: a linear risk, or in a procedure group a subtype."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from carebench.fits.surgical.cases import Cases, Population
from carebench.stats.design_matrix import Floats, Indices, Mask
from carebench.stats.procedure_risk import cross_fit
from carebench.stats.tally import Tally
from carebench.stats.text_risk import best_text, text_risks


@dataclass(frozen=True)
class ProcedureTerms:
    """Columns to predict with, one row a code, and to fit on, one row a fitted case.

    `by_code` has one more row, the last, for a code that is in no list. `text` names the
    tokens that inform a linear risk, and `uses_words` marks the codes that they say something of.
    """

    names: list[str]
    by_code: Floats
    by_case: Floats
    text: str | None = None
    uses_words: Mask | None = None


def linear_risk_terms(cases: Cases, rows: Indices, events: Floats) -> ProcedureTerms:
    """The universal model's term, learned from the cases at `rows`.

    Only the training cases among them decide whether words, pieces or neither inform it.
    """
    codes, folds, code_count = cases.codes[rows], cases.folds[rows], len(cases.procedure_codes)
    is_training = ~cases.is_validation[rows]
    training = Tally.of(codes[is_training], events[is_training], folds[is_training], code_count)
    name = best_text(cases.texts, *training.totals)
    fit = partial(text_risks, cases.texts[name] if name else None)
    _, by_case = cross_fit(lambda n, r: fit(n, r).logits, codes, events, folds, code_count)
    risks = fit(*Tally.of(codes, events, folds, code_count).totals)
    by_code = np.append(risks.logits, risks.average)[:, None]
    return ProcedureTerms(["linear_risk"], by_code, by_case[:, None], name, risks.uses_words)


def subtype_terms(cases: Cases, rows: Indices, population: Population) -> ProcedureTerms:
    """An indicator for each subtype at `rows`, but for the first in alphabetical order."""
    codes = cases.codes[rows]
    _, *subtypes = sorted({population.subtypes[code] for code in np.unique(codes)})
    by_code = np.zeros((len(cases.procedure_codes) + 1, len(subtypes)))
    for code, own in population.subtypes.items():
        by_code[code] = [own == subtype for subtype in subtypes]
    return ProcedureTerms([f"subtype={subtype}" for subtype in subtypes], by_code, by_code[codes])
