"""Scoring new patients with a published model: `predict_risk` and `carebench risk`."""

import csv
import io
import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import carebench
from carebench.cli import main
from carebench.demo.surgical_registry import OUTCOMES, simulate_registry
from support.files import write_files

FORMULA = '=HYPERLINK("x"), open'


@pytest.fixture(scope="module")
def registry():
    return simulate_registry(case_count=9000, code_count=150)


@pytest.fixture(scope="module")
def cases(registry):
    """No case is on a ventilator, and `frailty` is a predictor of the user's own.

    The first three are planned: they have no outcome, and a code that no other case has.
    """
    cases = registry.surgical_cases.to_pandas()
    planned = cases.head(3).drop(columns=list(OUTCOMES)).assign(procedure_code="WORDS")
    cases = pd.concat([planned, cases.iloc[3:]])
    random = np.random.default_rng(7)
    return cases.assign(
        ventilator="no",
        frailty=random.choice(["fit", "F", None], len(cases)),
    )


@pytest.fixture(scope="module")
def model(registry, cases):
    """`WORDS` is a listed code that no fitted case has, and is described like one that they do."""
    procedures = registry.procedures.to_pandas()
    procedures.loc[procedures.procedure_code == "44140", "procedure_description"] = FORMULA
    procedures = pd.concat([procedures, procedures.tail(1).assign(procedure_code="WORDS")])
    frailty = {"predictor_id": "frailty", "type": "category", "levels": "fit|frail"}
    predictors = pd.DataFrame([frailty | {"spellings": "f=frail"}])
    return carebench.risk_model(
        cases, procedures=procedures, predictors=predictors, publish_patient_level=True
    )


@pytest.fixture(scope="module")
def published(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("out")
    with duckdb.connect(folder / "marts.duckdb") as connection:
        for name, mart in model.items():
            connection.from_df(mart).create(name)
        connection.execute("update builds set is_demo = true")
    return folder


@pytest.fixture
def risk(published, capsys):
    def run(*words):
        code = main(["risk", "--marts", str(published), *map(str, words)])
        return code, *capsys.readouterr()

    return run


def test_the_builds_own_cases_get_the_builds_risks(cases, model):
    some = cases.head(300)
    risks = carebench.predict_risk(model, some)
    universal = model.case_risks.assign(model_id="universal")
    expected = pd.concat([universal, model.case_group_risks]).query("case_id in @some.case_id")
    both = expected.merge(risks, on=["case_id", "model_id", "outcome_id"], suffixes=("", "_new"))
    assert len(both) == len(expected) == len(risks)
    assert set(both.model_id) == {"universal", "colectomy"}
    assert {"cases", "few_cases_and_words", "words"} <= set(both.basis)
    assert both.imputed_predictors.notna().any()
    for name in ("risk", "risk_sas2", "risk_sas3"):
        np.testing.assert_allclose(both[f"{name}_new"], both[name], rtol=1e-9)


def test_a_patient_of_whom_nothing_is_known_has_the_mean_of_every_term(model, published):
    patients = pd.DataFrame({"procedure_code": ["NEW", "WORDS"]}, ["new", "listed"])
    risks = carebench.predict_risk(published, patients).query("outcome_id == 'morbidity'")
    new, listed = (risks.set_index("case_id").loc[name] for name in patients.index)
    own = "model_id == 'universal' and outcome_id == 'morbidity'"
    values = model.risk_terms.query("model_id == 'universal'").set_index("term")["mean"].dropna()
    estimates = model.risk_coefficients.query(own).set_index("term").estimate
    from_words = model.procedure_risks.set_index(["outcome_id", "procedure_code"]).linear_risk
    for row, basis, linear_risk in (
        (new, "unknown_code", model.risk_models.query(own).new_procedure_linear_risk.item()),
        (listed, "words", from_words["morbidity", "WORDS"]),
    ):
        values["intercept"], values["linear_risk"] = 1, linear_risk
        assert (row.basis, row.risk) == (basis, pytest.approx(expit(estimates @ values)))
    assert new.risk != pytest.approx(listed.risk)
    assert new[["mean_risk", "risk_sas2", "risk_sas3"]].isna().all()


def test_one_patient_is_shown_with_every_caveat(risk, model):
    code, output, _ = risk("procedure_code=44140", "Age=71", "frailty=f", "ventilator=yes")
    patient = {"procedure_code": "44140", "age": 71, "frailty": "frail", "ventilator": True}
    expected = carebench.predict_risk(model, pd.DataFrame([patient]))
    morbidity = expected.query("model_id == 'universal' and outcome_id == 'morbidity'")
    assert code == 0
    assert output.startswith("DEMO DATA")
    line = next(line for line in output.splitlines() if line.startswith("Any complication"))
    assert line.split()[2] == f"{morbidity.risk.item():.1%}"
    assert "Not given, so imputed: acute_renal_failure, asa_class," in output
    assert "could not show their effect: ventilator." in output


@pytest.mark.parametrize("given", ["44l40", "OPEN hyperlink"])
def test_an_unknown_code_is_labelled_and_known_ones_are_offered(risk, given):
    _, output, _ = risk(f"procedure_code={given}")
    assert "The model does not know this code" in output
    assert f"  44140: {FORMULA}" in output.splitlines()


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["procedure_code=44140", "asa_class=7"], 3, "asa_class: out of range"),
        (["procedure_code=44140", "sex=x"], 3, "`female`, `male`"),
        (["procedure_code=44140", "age=12"], 3, "age: under 18"),
        (["procedure_code=44140", "smokes=yes"], 2, "The names are"),
        (["procedure_code=44140", "age=70", "age=80"], 2, "given once"),
        (["age=70"], 2, "procedure_code=CODE"),
        (["missing.csv"], 2, "is not one file"),
    ],
)
def test_a_slip_is_refused_not_imputed(risk, words, code, message):
    result = risk(*words)
    assert result[:2] == (code, "")
    assert message in result[2]


def test_a_file_gives_csv_in_which_formulas_stay_text(risk, tmp_path):
    rows = "Case ID;procedure_code;age\n@a;44140;70\nchild;44140;9\n"
    code, output, accounts = risk(write_files(tmp_path, {"any name.csv": rows}) / "any name.csv")
    written = list(csv.DictReader(io.StringIO(output)))
    assert code == 0
    assert "2 read = 1 kept + 1 skipped" in accounts
    assert {(row["case_id"], row["procedure_description"], row["is_demo"]) for row in written} == {
        ("'@a", f"'{FORMULA}", "true")
    }
    assert all(0 < float(row["risk"]) < 1 for row in written)


def test_a_files_headers_are_accounted_for(risk, tmp_path):
    files = {
        "own.csv": "case_id,procedure_code,asa_class\na,44140,4\n",
        "everyday.csv": "case_id,procedure_code,ASA\na,44140,4\n",
    }
    own, everyday = (risk(write_files(tmp_path, files) / name) for name in files)
    assert everyday[:2] == own[:2]
    assert 'read "ASA" as asa_class' in everyday[2]


def test_models_that_tested_poorly_are_named(risk, published, tmp_path):
    shutil.copy(published / "marts.duckdb", tmp_path)
    with duckdb.connect(tmp_path / "marts.duckdb") as connection:
        connection.execute("""
            update risk_performance set
                c_statistic = 0.7,
                null_brier_score = 0.1,
                event_count = if(outcome_id = 'mortality' and split = 'validation', 24, 25),
                brier_score = if(outcome_id = 'pneumonia', 0.1, 0.05)
        """)
    code, _, errors = risk("procedure_code=NEW", "--marts", tmp_path)
    assert code == 0
    assert errors.splitlines() == [
        "Warning: the universal model could be tested on few events, for: Death.",
        "Warning: the universal model did no better in testing than giving everyone the same risk, "
        "for: Pneumonia.",
    ]


def test_a_file_can_be_mapped_and_is_never_replaced(risk, tmp_path):
    files = {
        "list.csv": "ref,cpt\na,44140\n",
        "mapping.yml": """
            surgical_cases: {files: list.csv, columns: {case_id: ref, procedure_code: cpt}}
        """,
    }
    patients = write_files(tmp_path, files) / "list.csv"
    assert risk(patients, "--config", tmp_path, "--csv", patients)[0] == 2
    assert risk(patients, "--config", tmp_path, "--csv", tmp_path / "risks.csv")[:2] == (0, "")
    assert set(pd.read_csv(tmp_path / "risks.csv").case_id) == {"a"}


def test_a_file_with_no_patient_to_score_is_an_error(risk, tmp_path):
    code, output, errors = risk(
        write_files(tmp_path, {"a.csv": "case_id,procedure_code\n"}) / "a.csv"
    )
    assert (code, output) == (3, "")
    assert "no file has a row" in errors


def test_no_patient_goes_missing_in_silence(model):
    patients = pd.DataFrame({"procedure_code": "44140", "age": [70, 9]})
    with pytest.warns(UserWarning, match="1 skipped: under 18"):
        assert set(carebench.predict_risk(model, patients).case_id) == {"0"}
    with pytest.raises(carebench.BuildError, match="index cannot stand for it"):
        carebench.predict_risk(model, pd.concat([patients, patients]))


def test_marts_with_no_model_say_so(cases):
    with pytest.raises(carebench.BuildError, match="no risk model"):
        carebench.predict_risk(carebench.risk_model(cases.head(30)), cases.head(1))
