"""The tables that the surgical fit returns."""

import pyarrow as pa

_TEXT, _COUNT, _NUMBER = pa.string(), pa.int64(), pa.float64()
_KEY = {"model_id": _TEXT, "outcome_id": _TEXT}
_COUNTS = {"case_count": _COUNT, "event_count": _COUNT}


def _numbers(names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names.split(), _NUMBER)


TABLES = {
    "terms": {
        **dict.fromkeys(["model_id", "term", "predictor_id", "level", "status"], _TEXT),
        "term_number": _COUNT,
        "is_reference": pa.bool_(),
        **_numbers("lower_bound upper_bound mean"),
    },
    "covariances": {"model_id": _TEXT, "term": _TEXT, "other_term": _TEXT, "covariance": _NUMBER},
    "imputations": {
        "model_id": _TEXT,
        "is_missing": pa.list_(pa.bool_()),
        "term": _TEXT,
        "intercept": _NUMBER,
        "weights": pa.list_(_NUMBER),
    },
    "models": {
        **_KEY,
        **_COUNTS,
        "status": _TEXT,
        "procedure_text": _TEXT,
        "hospital_count": _COUNT,
        "step_count": _COUNT,
        **_numbers("hospital_sd log_likelihood mean_risk new_procedure_linear_risk"),
    },
    "coefficients": {**_KEY, "term": _TEXT, **_numbers("estimate standard_error")},
    "procedures": {
        **_KEY,
        "procedure_code": _TEXT,
        "case_count": _COUNT,
        "linear_risk": _NUMBER,
        "uses_words": pa.bool_(),
        "as_new_linear_risk": _NUMBER,
        "as_new_uses_words": pa.bool_(),
    },
    "performance": {
        **_KEY,
        **dict.fromkeys(["cohort", "split", "status"], _TEXT),
        **_COUNTS,
        **_numbers("mean_risk c_statistic brier_score null_brier_score"),
        **_numbers("calibration_slope calibration_intercept"),
    },
    "calibration": {
        **_KEY,
        **dict.fromkeys(["cohort", "grouped_by", "group_id"], _TEXT),
        **_COUNTS,
        **_numbers("mean_risk risk_lower_quartile risk_upper_quartile"),
    },
    "hospitals": {
        **_KEY,
        **dict.fromkeys(["period", "provider_id", "status"], _TEXT),
        "case_count": _COUNT,
        "observed_count": _COUNT,
        **_numbers("expected_count hospital_sd log_odds_ratio standard_error"),
    },
}

# A dbt model is one table, so each of these is a list in a column of a single row.
SCHEMA = pa.schema({name: pa.list_(pa.struct(columns)) for name, columns in TABLES.items()})
