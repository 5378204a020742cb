"""Real operations from one hospital, with few of the predictors and two outcomes."""

from hashlib import md5

import pandas as pd
import pytest

from support.builds import build
from support.reference import ROOT, shared


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    out = tmp_path_factory.mktemp("vitaldb") / "out"
    return build(out, shared("data/vitaldb"), config=ROOT / "examples" / "vitaldb")


def test_cases_left_out_are_counted_by_reason(built):
    assert built.rows("select rule, action, row_count from data_issues order by all") == [
        ("left_out_by_mapping", "skipped", 13),
        ("under_18", "skipped", 57),
    ]


def test_a_quarter_of_patients_is_held_out_and_both_outcomes_discriminate(built):
    cases = pd.read_csv(shared("data/vitaldb/clinical_data.csv"), dtype={"subjectid": str})
    cases = cases[(cases["asa"] != 6) & (cases["age"].str.lstrip(">").astype(float) >= 18)]
    held_out = cases[[md5(id.encode()).digest()[0] < 64 for id in cases["subjectid"]]]
    assert built.rows(
        "select outcome_id, case_count, event_count, "
        "c_statistic > if(event_count > 100, 0.85, 0.7) "
        "from risk_performance where cohort = 'all' and split = 'validation'"
    ) == [
        ("icu_admission", len(held_out), (held_out["icu_days"] > 0).sum(), True),
        ("mortality", len(held_out), held_out["death_inhosp"].sum(), True),
    ]


def test_what_the_data_lacks_is_reported(built):
    assert built.rows(
        "select model_id, status from risk_models where outcome_id = 'mortality'"
    ) == [("colectomy", "no_data"), ("gastrectomy", "too_few_events"), ("universal", "ok")]
    assert built.rows("select distinct status, odds_ratio from hospital_outcomes") == [
        ("one_hospital", None)
    ]
    assert built.rows(
        "select distinct predictor_id, status from risk_terms "
        "where model_id = 'universal' and predictor_id in ('albumin', 'sepsis') order by all"
    ) == [("albumin", "ok"), ("sepsis", "no_data")]
    assert "left out, for too little data: acute_renal_failure, ascites" in built.output


def test_no_patient_is_published_by_default(built):
    columns = built.rows("select column_name from information_schema.columns")
    assert ("linear_risk",) in columns
    assert not {("case_id",), ("patient_id",)} & {*columns}


def test_procedure_names_are_scored_as_text_and_add_to_the_patient(built):
    areas = dict(
        built.rows(
            "select method, auc from complexity_performance "
            "where outcome_id = 'icu_admission' and split = 'validation'"
        )
    )
    assert not {"cpt_svm", "cpt_ranges", "rvu"} & {*areas}
    assert areas["text_svm"] > 0.85
    assert areas["model_with_labs_and_text"] > areas["model_with_labs"] + 0.1
