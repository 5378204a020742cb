"""The paper's logistic models: patient, RVU and range, with or without text score and labs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from carebench.fits.procedures.codes import Codes
from carebench.fits.procedures.patients import Block
from carebench.fits.surgical.cases import Cases
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices
from carebench.stats.procedures.svm import TunedSvm
from carebench.stats.regression.block_design import BlockDesign
from carebench.stats.regression.elimination import Elimination, Selection, WaldTest
from carebench.stats.regression.laplace import WEAK_PRIOR_SD

TEXT = "text_svm"


@dataclass(frozen=True)
class Model:
    """`risks` has one for every case, NaN where the model does not apply."""

    risks: Floats
    kept: list[WaldTest]
    dropped: tuple[WaldTest, ...]

    def predictors(self) -> Iterator[Row]:
        for step, test in [*((None, test) for test in self.kept), *enumerate(self.dropped, 1)]:
            yield {
                "predictor_id": test.predictor,
                "dropped_at_step": step,
                "wald_statistic": test.statistic,
                "degrees_of_freedom": test.degrees_of_freedom,
                "wald_p": test.p_value,
            }


def fit_pair(
    cases: Cases,
    codes: Codes,
    svm: TunedSvm,
    factors: Block,
    labs: Block | None,
    rows: Indices,
    events: Floats,
) -> tuple[Model, Model]:
    """The models without and with the text score, both fitted on the cases at `rows`."""
    own_codes = cases.codes[rows]
    code_owners, by_code, code_scales = _code_columns(codes, own_codes)
    lab_terms = labs.patients.terms if labs else []
    # Cases are fitted on the text scores from other folds, which their own outcomes are not in.
    cells = cases.folds[rows] * len(svm.scores) + own_codes
    text = svm.held_out.ravel()
    by_cell = np.column_stack([np.tile(by_code, len(svm.held_out)).T, text])
    patients = [(own.patients.matrix, own.profiles[rows]) for own in (factors, labs) if own]
    owners = [term.predictor_id for term in factors.patients.terms + lab_terms]
    scales = [factors.patients.scales, labs.patients.scales if labs else np.empty(0), code_scales]
    elimination = Elimination(
        BlockDesign.of(*patients, (by_cell, cells)),
        events,
        [*owners, *code_owners, TEXT],
        WEAK_PRIOR_SD / np.concatenate([*scales, [text[cells].std() or 1.0]]),
    )

    def model(selection: Selection) -> Model:
        sizes = np.cumsum([1, len(factors.patients.terms), len(lab_terms), len(code_owners)])
        intercept, of_factors, of_labs, of_codes, of_text = np.split(selection.coefficients, sizes)
        logits = (intercept + factors.patients.matrix @ of_factors)[factors.profiles]
        logits += (of_codes @ by_code + of_text * svm.scores)[cases.codes]
        if labs:
            logits += np.where(
                labs.has_value, (labs.patients.matrix @ of_labs)[labs.profiles], np.nan
            )
        return Model(expit(logits), elimination.tests(selection), selection.dropped)

    full = elimination.full()
    without_text = elimination.reduce(elimination.without(full, TEXT))
    with_text = elimination.reduce(full)
    if with_text.coefficients[-1] < 0:
        # Where codes do not differ, a fold's luck is the others' bad luck. That is no signal.
        with_text = replace(
            without_text, dropped=(elimination.tests(with_text)[-1], *without_text.dropped)
        )
    elif np.array_equal(with_text.is_used, without_text.is_used):
        # It is one model. Two fits would differ in their last digits, which NRI would count.
        with_text = replace(without_text, dropped=with_text.dropped)
    return model(without_text), model(with_text)


def _code_columns(codes: Codes, fitted_codes: Indices) -> tuple[list[str], Floats, Floats]:
    """RVU, and an indicator of each range but the largest: names, one row each, and units."""
    counts = np.bincount(fitted_codes, minlength=len(codes.rvus))
    columns: list[tuple[str, Floats, float]] = []
    rvus = codes.rvus[fitted_codes]
    rvus = rvus[~np.isnan(rvus)]
    if len(rvus) and np.ptp(rvus):
        columns.append(("rvu", np.nan_to_num(codes.rvus - rvus.mean()), rvus.std()))
    sizes = np.bincount(codes.ranges + 1, counts)
    columns += [
        ("cpt_ranges", (codes.ranges + 1 == position).astype(float), 1.0)
        for position in np.flatnonzero(sizes)
        if position != sizes.argmax()
    ]
    matrix = np.reshape([values for _, values, _ in columns], (len(columns), len(counts)))
    return [name for name, _, _ in columns], matrix, np.array([unit for _, _, unit in columns])
