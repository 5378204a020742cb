"""The patient's side of the elimination models: risk factors, and laboratory values apart."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from carebench.fits.surgical.cases import UNIVERSAL, Cases, as_matrix, read_predictor
from carebench.fits.surgical.patients import PatientTerms, learn_patient_terms
from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.regression.terms import Predictor

COMPLEXITY = "complexity"
_MAX_KEY = 2**62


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
    further_values = np.empty((len(cases.profiles), 0))
    if len(own):
        case_ids = prepared.select("case_id").to_arrow_table()["case_id"]
        rows = pc.index_in(own["case_id"], case_ids.combine_chunks()).to_numpy()
        given = as_matrix(own["predictor_values"])
        further_values = np.full((len(cases.profiles), given.shape[1]), np.nan, order="F")
        further_values[rows] = given
    used = [
        row
        for row in predictors.order("position").to_arrow_table().to_pylist()
        if {UNIVERSAL, COMPLEXITY} & {*row["model_ids"]} and (len(own) or row["is_in_risk_model"])
    ]
    factors = [read_predictor(row) for row in used if not row["is_laboratory"]]
    labs = [read_predictor(row) for row in used if row["is_laboratory"]]
    return _block(cases, factors, further_values), _block(cases, labs, further_values)


def _block(cases: Cases, predictors: list[Predictor], further_values: Floats) -> Block:
    """Find the distinct combinations of these predictors, and learn from training cases."""
    width = cases.profile_values.shape[1]
    shared = [own for own in predictors if own.position < width]
    further = [own for own in predictors if own.position >= width]
    profiles = cases.profiles if shared else np.zeros_like(cases.profiles)
    for predictor in further:
        column = further_values[:, predictor.position - width]
        levels, distinct = pd.factorize(column, use_na_sentinel=False)
        profiles = profiles * len(distinct) + levels
        if profiles.max() > _MAX_KEY // len(profiles):
            profiles = pd.factorize(profiles)[0]
    profiles = pd.factorize(profiles)[0]
    examples = np.empty(profiles.max() + 1, dtype=np.intp)
    examples[profiles] = np.arange(len(profiles))
    values = np.hstack(
        [
            cases.profile_values[np.ix_(cases.profiles[examples], _positions(shared))],
            further_values[np.ix_(examples, _positions(further) - width)],
        ]
    )
    patients = learn_patient_terms(
        replace(cases, profile_values=values, profiles=profiles),
        [replace(predictor, position=i) for i, predictor in enumerate(shared + further)],
        ~cases.is_validation,
    )
    positions = [term.position for term in patients.terms]
    return Block(patients, profiles, ~np.isnan(values)[:, positions].all(axis=1)[profiles])


def _positions(predictors: list[Predictor]) -> Indices:
    return np.array([predictor.position for predictor in predictors], dtype=np.intp)
