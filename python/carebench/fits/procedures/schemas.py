"""The tables that the procedure complexity fit returns."""

import pyarrow as pa

from carebench.fits.tables import COUNT, NUMBER, TEXT, schema_of

_KEY = {"outcome_id": TEXT, "method": TEXT}
_SAMPLE = {
    "split": TEXT,
    "operation_year": COUNT,
    "case_count": COUNT,
    "event_count": COUNT,
    "status": TEXT,
}


def _intervals(*names: str) -> dict[str, pa.DataType]:
    return {name + end: NUMBER for name in names for end in ("", "_lower", "_upper")}


TABLES = {
    "code_words": {"procedure_code": TEXT, "words": pa.list_(TEXT), "known_word_count": COUNT},
    "scores": {
        **_KEY,
        "procedure_codes": pa.list_(TEXT),
        "scores": pa.list_(NUMBER),
        "observed_counts": pa.list_(NUMBER),
    },
    "weights": {"outcome_id": TEXT, "words": pa.list_(TEXT), "weights": pa.list_(NUMBER)},
    "fits": {**_KEY, "engine": TEXT, "status": TEXT, "diagnostics": TEXT},
    "performance": {**_KEY, **_SAMPLE, **_intervals("auc"), "r2": NUMBER},
    "comparisons": {
        **_KEY,
        "baseline_method": TEXT,
        **_SAMPLE,
        **dict.fromkeys(["auc", "baseline_auc", "delong_p", "r2", "baseline_r2"], NUMBER),
        **_intervals("auc_difference", "nri", "idi"),
    },
    "predictors": {
        **_KEY,
        "predictor_id": TEXT,
        "dropped_at_step": COUNT,
        "wald_statistic": NUMBER,
        "degrees_of_freedom": COUNT,
        "wald_p": NUMBER,
    },
}

SCHEMA = schema_of(TABLES)
