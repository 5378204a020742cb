"""Registries that lack a class of patient, or the outcomes of their latest year."""

import numpy as np
import pandas as pd
import pytest

from support.memory import in_memory


@pytest.fixture(scope="module")
def cases():
    """Nobody is under 65, and the held-out year has no outcomes yet."""
    number = np.arange(1500)
    is_older, is_latest = number % 2 == 0, number >= 1200
    died = number // 2 % np.where(is_older, 4, 10) == 0
    return pd.DataFrame(
        {
            "case_id": number,
            "procedure_code": "A",
            "age": np.where(is_older, 80, 70),
            "operation_date": np.where(is_latest, "2025-06-01", "2024-06-01"),
            "mortality": np.where(is_latest, "", died.astype(str)),
        }
    )


def test_the_first_class_present_is_the_reference_and_no_validation_is_a_warning(
    cases, tmp_path, caplog
):
    cases.to_csv(tmp_path / "surgical_cases.csv", index=False)
    with in_memory(tmp_path, risk_prior=False) as marts:
        assert marts.rows(
            "select status from risk_terms "
            "where model_id = 'universal' and predictor_id = 'age' order by term_number"
        ) == [("no_variation",), ("reference",), ("ok",), ("no_variation",)]
        # Odds of 1 to 3 against 1 to 9.
        assert marts.rows("select exp(estimate) from risk_coefficients where term like 'age%'") == [
            (pytest.approx(3, abs=0.001),)
        ]
    assert "universal model: mortality is not validated" in caplog.text
