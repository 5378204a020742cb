"""The tables that the surgical fit returns."""

import pyarrow as pa

from carebench.fits.tables import COUNT, NUMBER, TEXT, schema_of

_KEY = {"model_id": TEXT, "outcome_id": TEXT}
_COUNTS = {"case_count": COUNT, "event_count": COUNT}


def _numbers(names: str) -> dict[str, pa.DataType]:
    return dict.fromkeys(names.split(), NUMBER)


TABLES = {
    "terms": {
        **dict.fromkeys(["model_id", "term", "predictor_id", "level", "status"], TEXT),
        "term_number": COUNT,
        "is_reference": pa.bool_(),
        **_numbers("lower_bound upper_bound mean"),
    },
    "covariances": {"model_id": TEXT, "term": TEXT, "other_term": TEXT, "covariance": NUMBER},
    "imputations": {
        "model_id": TEXT,
        "is_missing": pa.list_(pa.bool_()),
        "term": TEXT,
        "intercept": NUMBER,
        "weights": pa.list_(NUMBER),
    },
    "models": {
        **_KEY,
        **_COUNTS,
        "status": TEXT,
        "procedure_text": TEXT,
        "hospital_count": COUNT,
        "step_count": COUNT,
        **_numbers("hospital_sd log_likelihood mean_risk new_procedure_linear_risk"),
    },
    "coefficients": {**_KEY, "term": TEXT, **_numbers("estimate standard_error")},
    "procedures": {
        **_KEY,
        "procedure_code": TEXT,
        "case_count": COUNT,
        "linear_risk": NUMBER,
        "uses_words": pa.bool_(),
        "as_new_linear_risk": NUMBER,
        "as_new_uses_words": pa.bool_(),
    },
    "performance": {
        **_KEY,
        **dict.fromkeys(["cohort", "split", "status"], TEXT),
        **_COUNTS,
        **_numbers("mean_risk c_statistic brier_score null_brier_score"),
        **_numbers("calibration_slope calibration_intercept"),
    },
    "calibration": {
        **_KEY,
        **dict.fromkeys(["cohort", "grouped_by", "group_id"], TEXT),
        **_COUNTS,
        **_numbers("mean_risk risk_lower_quartile risk_upper_quartile"),
    },
    "hospitals": {
        **_KEY,
        **dict.fromkeys(["period", "provider_id", "status"], TEXT),
        "case_count": COUNT,
        "observed_count": COUNT,
        **_numbers("expected_count hospital_sd log_odds_ratio standard_error"),
    },
}

SCHEMA = schema_of(TABLES)
