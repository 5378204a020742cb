"""The procedure's side of a model: a linear risk, or in a procedure group a subtype."""

from dataclasses import dataclass

import numpy as np

from carebench.fits.surgical.cases import Cases, Population
from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.procedures.tally import Tally
from carebench.stats.procedures.text_risk import TextRisks, text_risks, useful_texts
from carebench.stats.regression.laplace import FitError


@dataclass(frozen=True)
class ProcedureTerms:
    """Columns to predict with, one row a code, and to fit on, one row a fitted case.

    `by_code` has one more row, the last, for a code that is in no list. `texts` names the tokens
    that inform a linear risk, best first, and `uses_words` marks the codes that they tell of.
    """

    names: list[str]
    by_code: Floats
    by_case: Floats
    texts: tuple[str, ...] = ()
    uses_words: Mask | None = None


def linear_risk_terms(
    cases: Cases, rows: Indices, events: Floats, trained: ProcedureTerms | None
) -> ProcedureTerms:
    """The universal model's term, learned from the cases at `rows`.

    A refit keeps the choice of words, pieces or neither that `trained` made on training cases.
    """
    codes, folds = cases.codes[rows], cases.folds[rows]
    tally = Tally.of(codes, events, folds, len(cases.procedure_codes))
    names = trained.texts if trained else tuple(useful_texts(cases.texts, *tally.totals))
    texts = [cases.texts[name] for name in names]
    risks = text_risks(texts, *tally.totals)
    by_fold = tally.cross_fit(lambda n, r: text_risks(texts[:1], n, r).logits, risks.logits)
    by_code = np.append(risks.logits, risks.average)[:, None]
    return ProcedureTerms(
        ["linear_risk"], by_code, by_fold[folds, codes, None], names, risks.uses_words
    )


def as_new_risks(
    cases: Cases, counts: Floats, events: Floats, terms: ProcedureTerms, min_cell_size: int
) -> TextRisks | None:
    """The linear risks with no case of any code under `min_cell_size`, whose own would repeat a
    few patients' outcomes. None if there is no such code, or too little else to learn from.
    """
    is_common = counts >= min_cell_size
    if is_common.all():
        return None
    texts = [cases.texts[name] for name in terms.texts]
    try:
        return text_risks(texts, counts * is_common, events * is_common)
    except FitError:
        return None


def subtype_terms(cases: Cases, rows: Indices, population: Population) -> ProcedureTerms:
    """An indicator for each subtype at `rows`, but for the first in alphabetical order."""
    codes = cases.codes[rows]
    _, *subtypes = sorted({population.subtypes[code] for code in np.unique(codes)})
    by_code = np.zeros((len(cases.procedure_codes) + 1, len(subtypes)))
    for code, own in population.subtypes.items():
        by_code[code] = [own == subtype for subtype in subtypes]
    return ProcedureTerms([f"subtype={subtype}" for subtype in subtypes], by_code, by_code[codes])
