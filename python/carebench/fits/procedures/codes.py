"""What is known of each procedure code, as arrays."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc
from duckdb import DuckDBPyRelation as Relation

from carebench.stats.arrays import Floats, Indices


@dataclass(frozen=True)
class Codes:
    """One element a code, in the order of `Cases.procedure_codes`.

    Where the codes are not CPT, numbers are NaN and ranges are -1.
    """

    numbers: Floats
    ranges: Indices
    rvus: Floats
    description_counts: Indices


def read_codes(relation: Relation) -> Codes:
    """From `int_procedures__codes`."""
    codes = relation.to_arrow_table().sort_by("procedure_code")
    ranges = pc.index_in(codes["range_id"], codes["range_id"].unique().drop_null().sort())
    return Codes(
        numbers=codes["code_number"].to_numpy().astype(np.float64),
        ranges=ranges.fill_null(-1).to_numpy().astype(np.intp),
        rvus=codes["work_rvu"].to_numpy(),
        description_counts=codes["description_count"].to_numpy(),
    )
