"""The patient's side of the elimination models: risk factors, and laboratory values apart."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from carebench.fits.surgical.cases import UNIVERSAL, Cases, as_matrix, read_predictor
from carebench.fits.surgical.patients import PatientTerms, learn_patient_terms
from carebench.stats.design_matrix import Floats, Indices, Mask
from carebench.stats.terms import Predictor

COMPLEXITY = "complexity"


@dataclass(frozen=True)
class Block:
    """Some predictors' terms, imputed from each other, and each case's row of their matrix."""

    patients: PatientTerms
    profiles: Indices
    has_value: Mask


def read_blocks(
    cases: Cases, prepared: Relation, further: Relation, predictors: Relation
) -> tuple[Block, Block]:
    """Risk factors and laboratory values, from `Cases` and `int_procedures__further_values`."""
    own = further.to_arrow_table()
    width = cases.profile_values.shape[1]
    if len(own):
        case_ids = prepared.select("case_id").to_arrow_table()["case_id"]
        rows = pc.index_in(own["case_id"], case_ids.combine_chunks()).to_numpy()
        further_values = as_matrix(own["predictor_values"])

    def values_of(predictor: Predictor) -> Floats:
        if predictor.position < width:
            return np.ascontiguousarray(cases.profile_values[:, predictor.position])[cases.profiles]
        values = np.full(len(cases.profiles), np.nan)
        values[rows] = further_values[:, predictor.position - width]
        return values

    used = [
        row
        for row in predictors.order("position").to_arrow_table().to_pylist()
        if {UNIVERSAL, COMPLEXITY} & {*row["model_ids"]} and (len(own) or row["is_in_risk_model"])
    ]
    factors = [read_predictor(row) for row in used if not row["is_laboratory"]]
    labs = [read_predictor(row) for row in used if row["is_laboratory"]]
    return _block(cases, factors, values_of), _block(cases, labs, values_of)


def _block(
    cases: Cases, predictors: list[Predictor], values_of: Callable[[Predictor], Floats]
) -> Block:
    """Find the distinct combinations of these predictors alone, and learn from training cases."""
    profiles = np.zeros(len(cases.profiles), dtype=np.intp)
    for predictor in predictors:
        levels, distinct = pd.factorize(values_of(predictor), use_na_sentinel=False)
        profiles = pd.factorize(profiles * len(distinct) + levels)[0]
    examples = np.empty(profiles.max() + 1, dtype=np.intp)
    examples[profiles] = np.arange(len(profiles))
    values = np.empty((len(examples), len(predictors)))
    for position, predictor in enumerate(predictors):
        values[:, position] = values_of(predictor)[examples]
    patients = learn_patient_terms(
        replace(cases, profile_values=values, profiles=profiles),
        [replace(predictor, position=i) for i, predictor in enumerate(predictors)],
        ~cases.is_validation,
    )
    positions = [term.position for term in patients.terms]
    return Block(patients, profiles, ~np.isnan(values)[:, positions].all(axis=1)[profiles])
