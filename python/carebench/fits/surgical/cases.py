"""The prepared surgical tables, as arrays."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.procedures.text_risk import CodeText, code_texts
from carebench.stats.regression.terms import Predictor

UNIVERSAL = "universal"


@dataclass(frozen=True)
class Cases:
    """One array element a case. Codes, hospitals and profiles are positions in their lists.

    A hospital or year that is not known is -1. A value or outcome that is not known is NaN.
    """

    profile_values: Floats
    procedure_codes: list[str]
    provider_ids: list[str]
    profiles: Indices
    codes: Indices
    hospitals: Indices
    years: Indices
    folds: Indices
    is_validation: Mask
    outcomes: dict[str, Floats]
    texts: dict[str, CodeText] = field(default_factory=dict)


@dataclass(frozen=True)
class Population:
    """What one model covers. `subtypes` holds a procedure group's codes, by position."""

    model_id: str
    predictors: list[Predictor]
    is_member: Mask
    subtypes: dict[int, str]


def read_cases(
    prepared: Relation, profiles: Relation, outcomes: Relation, procedures: Relation
) -> Cases:
    """From `int_surgical__cases`, `__profiles`, `stg_outcomes` and `int_surgical__procedures`."""
    cases = prepared.select("* exclude (case_id, split_by)").to_arrow_table()
    outcome_ids = outcomes.order("position").to_arrow_table()["outcome_id"].to_pylist()
    described = procedures.to_arrow_table().sort_by("procedure_code")
    procedure_codes = described["procedure_code"]
    descriptions = described["procedure_description"].fill_null("")
    provider_ids = cases["provider_id"].unique().drop_null().sort()
    return Cases(
        profile_values=as_matrix(profiles.order("profile_id").to_arrow_table()["predictor_values"]),
        procedure_codes=procedure_codes.to_pylist(),
        provider_ids=provider_ids.to_pylist(),
        profiles=_indices(cases["profile_id"]),
        codes=_indices(pc.index_in(cases["procedure_code"], procedure_codes)),
        hospitals=_indices(pc.index_in(cases["provider_id"], provider_ids)),
        years=_indices(cases["operation_year"]),
        folds=_indices(cases["fold"]),
        is_validation=pc.equal(cases["split"], "validation").to_numpy(),
        outcomes=dict(zip(outcome_ids, as_matrix(cases["outcomes"]).T.copy(), strict=True)),
        texts=code_texts(procedure_codes.to_pylist(), descriptions.to_pylist()),
    )


def read_populations(cases: Cases, predictors: Relation, groups: Relation) -> list[Population]:
    """The universal model, then each procedure group with the universal predictors and its own."""
    positions = {code: position for position, code in enumerate(cases.procedure_codes)}
    subtypes: dict[str, dict[int, str]] = {}
    for row in groups.to_arrow_table().to_pylist():
        members = subtypes.setdefault(row["model_id"], {})
        if row["procedure_code"] in positions:
            members[positions[row["procedure_code"]]] = row["subtype"]

    def predictors_of(model_id: str) -> list[Predictor]:
        rows = predictors.filter("is_in_risk_model").order("position").to_arrow_table().to_pylist()
        return [read_predictor(row) for row in rows if {UNIVERSAL, model_id} & {*row["model_ids"]}]

    universal = Population(UNIVERSAL, predictors_of(UNIVERSAL), np.ones(len(cases.codes), bool), {})
    return [universal] + [
        Population(model_id, predictors_of(model_id), np.isin(cases.codes, list(members)), members)
        for model_id, members in sorted(subtypes.items())
    ]


def read_predictor(row: dict[str, Any]) -> Predictor:
    """From a row of `stg_predictors`, whose positions count from 1."""
    return Predictor(
        row["predictor_id"],
        row["position"] - 1,
        row["levels"],
        row["breaks"],
        row["reference_value"],
    )


def _indices(column: pa.ChunkedArray) -> Indices:
    return np.asarray(column.fill_null(-1).to_numpy(), dtype=np.intp)


def as_matrix(lists: pa.ChunkedArray) -> Floats:
    values = pc.list_flatten(lists).cast(pa.float64()).to_numpy()
    return np.asarray(values).reshape(len(lists), len(lists[0]))
