"""The parts of a fit that scoring needs, recovered from the published marts for new patients."""

from collections.abc import Iterator
from math import inf

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from carebench.fits.surgical import parameters
from carebench.fits.surgical.cases import as_matrix
from carebench.fits.surgical.patients import PatientTerms
from carebench.fits.surgical.schemas import SCHEMA
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats
from carebench.stats.regression.imputation import Imputation
from carebench.stats.regression.terms import Term


def published_fit(
    terms: pa.Table,
    covariances: pa.Table,
    procedures: pa.Table,
    predictors: Relation,
    profiles: Relation,
) -> pa.Table:
    """`int_surgical__fits` with these linear risks, and imputations for what the profiles lack."""
    positions = dict(predictors.select("predictor_id, position - 1").fetchall())
    values = as_matrix(profiles.to_arrow_table()["predictor_values"])
    fitted = terms.filter(pc.field("status") == "ok").sort_by("term_number")
    imputations = [
        {"model_id": model_id} | row
        for model_id in fitted["model_id"].unique().to_pylist()
        for row in _imputations(
            fitted.filter(pc.field("model_id") == model_id),
            covariances.filter(pc.field("model_id") == model_id),
            positions,
            values,
        )
    ]
    tables = {"imputations": imputations, "procedures": procedures.to_pylist()}
    return pa.Table.from_pylist([tables], SCHEMA)


def _imputations(
    rows: pa.Table, covariances: pa.Table, positions: dict[str, int], values: Floats
) -> Iterator[Row]:
    terms = [
        Term(
            row["term"],
            row["predictor_id"],
            positions[row["predictor_id"]],
            row["level"],
            -inf if row["lower_bound"] is None else row["lower_bound"],
            inf if row["upper_bound"] is None else row["upper_bound"],
        )
        for row in rows.to_pylist()
    ]
    pairs = {(row["term"], row["other_term"]): row["covariance"] for row in covariances.to_pylist()}
    imputation = Imputation(
        means=rows["mean"].to_numpy(),
        covariance=np.array([[pairs[term.name, other.name] for other in terms] for term in terms]),
        is_indicator=np.array([not term.is_linear for term in terms]),
    )
    return parameters.imputations(PatientTerms.of(dict.fromkeys(terms, "ok"), imputation, values))
