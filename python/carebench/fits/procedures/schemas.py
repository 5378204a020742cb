"""The tables that the procedure complexity fit returns."""

import pyarrow as pa

_TEXT, _COUNT, _NUMBER = pa.string(), pa.int64(), pa.float64()
_KEY = {"outcome_id": _TEXT, "method": _TEXT}
_SAMPLE = {
    "split": _TEXT,
    "operation_year": _COUNT,
    "case_count": _COUNT,
    "event_count": _COUNT,
    "status": _TEXT,
}


def _intervals(*names: str) -> dict[str, pa.DataType]:
    return {name + end: _NUMBER for name in names for end in ("", "_lower", "_upper")}


TABLES = {
    "code_words": {"procedure_code": _TEXT, "words": pa.list_(_TEXT), "known_word_count": _COUNT},
    "scores": {
        **_KEY,
        "procedure_codes": pa.list_(_TEXT),
        "scores": pa.list_(_NUMBER),
        "observed_counts": pa.list_(_NUMBER),
    },
    "weights": {"outcome_id": _TEXT, "words": pa.list_(_TEXT), "weights": pa.list_(_NUMBER)},
    "fits": {**_KEY, "engine": _TEXT, "status": _TEXT, "diagnostics": _TEXT},
    "performance": {**_KEY, **_SAMPLE, **_intervals("auc"), "r2": _NUMBER},
    "comparisons": {
        **_KEY,
        "baseline_method": _TEXT,
        **_SAMPLE,
        **dict.fromkeys(["auc", "baseline_auc", "delong_p", "r2", "baseline_r2"], _NUMBER),
        **_intervals("auc_difference", "nri", "idi"),
    },
    "predictors": {
        **_KEY,
        "predictor_id": _TEXT,
        "dropped_at_step": _COUNT,
        "wald_statistic": _NUMBER,
        "degrees_of_freedom": _COUNT,
        "wald_p": _NUMBER,
    },
}

# A dbt model is one table, so each of these is a list in a column of a single row.
SCHEMA = pa.schema({name: pa.list_(pa.struct(columns)) for name, columns in TABLES.items()})
