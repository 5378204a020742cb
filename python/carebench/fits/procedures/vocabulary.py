"""Each code's words, which need no outcome and no case."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation as Relation

from carebench.fits.procedures.schemas import SCHEMA
from carebench.fits.tables import Row, Tables
from carebench.stats.arrays import Mask
from carebench.stats.procedures.words import TokenCounts, count_tokens, words


def code_words(codes: Sequence[str], counts: TokenCounts | None, is_trained: Mask) -> list[Row]:
    """Each code's distinct words, and how many of them a code that `is_trained` on has."""
    counts = counts or count_tokens([""] * len(codes), words)
    matrix = counts.matrix
    is_known = is_trained.astype(float) @ matrix > 0
    return [
        {
            "procedure_code": code,
            "words": [counts.tokens[position] for position in own],
            "known_word_count": int(is_known[own].sum()),
        }
        for code, own in zip(codes, np.split(matrix.indices, matrix.indptr[1:-1]), strict=True)
    ]


def words_alone(relation: Relation) -> pa.Table:
    """The fit's result for `int_procedures__codes` when there is no case."""
    table = relation.to_arrow_table()
    counts = count_tokens(table["procedure_description"].fill_null("").to_pylist(), words)
    rows = code_words(table["procedure_code"].to_pylist(), counts, np.zeros(len(table), bool))
    tables = Tables(SCHEMA)
    tables.add("code_words", {}, rows)
    return tables.to_arrow()
