"""One simulated registry with CPT-like codes, laboratory values and awkward descriptions."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import carebench
from carebench.demo.surgical_registry import OUTCOMES, simulate_registry
from carebench.fits.procedures.codes import read_codes
from carebench.fits.procedures.patients import read_blocks
from carebench.fits.procedures.results import fit_complexity
from carebench.fits.surgical.cases import read_cases
from support.builds import build
from support.files import write_files

NEVER_PERFORMED = {
    "90001": "OPEN Radical pancreatectomy",
    "90002": "percutaneous limited mammopexy",
    "90003": "Удаление почки",
    "49450": "open open repeat",
}
LISTED = ["procedure_code", "procedure_description"]
RANGES = "first_code,last_code,range_id\n44140,44210,colon\n70000,70009,tiny\n"


@pytest.fixture(scope="module")
def registry():
    return simulate_registry(16_000, 5, 300, seed=4)


@pytest.fixture(scope="module")
def cases(registry):
    random = np.random.default_rng(4)
    cases = registry.surgical_cases.to_pandas(date_as_object=False)
    cases = cases.drop(columns=[name for name in OUTCOMES if name != "morbidity"])
    cases["cardiac"] = (cases.index % 1000 == 0).astype(int)
    # No code bears on this outcome.
    cases["uti"] = (np.random.default_rng(1).random(len(cases)) < 0.1).astype(int)
    events = cases["morbidity"].fillna(0)
    cases["albumin"] = (random.normal(4, 0.5, len(cases)) - 0.4 * events).round(1)
    cases["sodium"] = random.normal(140, 3, len(cases)).round()
    cases.loc[::3, ["albumin", "sodium"]] = np.nan
    cases.loc[::7, "albumin"] = np.nan
    cases["bleeding_disorder"] = (random.random(len(cases)) < 0.05 + 0.1 * events).astype(int)
    cases.loc[:59, "procedure_code"] = "0042T"
    cases.loc[60:64, ["procedure_code", "operation_date"]] = "70001", "2021-05-05"
    cases.loc[60:64, "procedure_description"] = ["Ωmega two", "ωMEGA  one", *["Ωmega one"] * 3]
    return cases


@pytest.fixture(scope="module")
def data(registry, cases, tmp_path_factory):
    data = write_files(tmp_path_factory.mktemp("data"), {"code_ranges.csv": RANGES})
    cases.to_csv(data / "surgical_cases.csv", index=False)
    added = [*NEVER_PERFORMED.items(), ("90002", "total something else")]
    added = pd.DataFrame(added, columns=LISTED)
    pd.concat([registry.procedures.to_pandas(), added]).to_csv(data / "procedures.csv", index=False)
    return data


@pytest.fixture(scope="module")
def built(data, tmp_path_factory):
    return build(tmp_path_factory.mktemp("complexity") / "out", data, command="build")


@pytest.fixture(scope="module")
def scores(built):
    scores = built.frame("from procedure_complexities where outcome_id = 'morbidity'")
    return scores.pivot(index="procedure_code", columns="method", values="score")


@pytest.fixture(scope="module")
def known(cases):
    known = cases[cases["morbidity"].notna()]
    return known.assign(year=known["operation_date"].dt.year)


def morbidity(built, mart, key, condition="split = 'validation'"):
    return built.frame(f"from {mart} where outcome_id = 'morbidity' and {condition}").set_index(key)


def test_a_text_score_is_the_sum_of_its_words_weights(built, scores):
    weights = morbidity(built, "word_complexities", "word", "true")["weight"]
    for code, text in built.rows(
        "select procedure_code, procedure_description from procedure_descriptions"
    ):
        expected = sum(weights.get(word, 0) for word in (text or "").lower().split())
        assert scores.loc[code, "text_svm"] == pytest.approx(expected, abs=1e-12)
    assert weights["open"] > weights["percutaneous"]
    assert "почки" not in weights


def test_missing_unknown_and_doubled_descriptions_are_labelled_and_counted(built):
    assert built.rows(
        "select procedure_code, procedure_description, description_count, status "
        "from procedure_descriptions where status <> 'ok' or description_count > 1"
    ) == [
        ("0042T", None, 0, "no_description"),
        ("70001", "Ωmega one", 2, "ok"),
        ("90002", "percutaneous limited mammopexy", 2, "ok"),
        ("90003", "Удаление почки", 1, "no_known_word"),
    ]
    assert built.rows(
        "select distinct procedure_code, description_status, score from procedure_complexities "
        "where method = 'text_svm' and description_status <> 'ok' order by all"
    ) == [("0042T", "no_description", 0), ("90003", "no_known_word", 0)]
    assert "1 with no description, 1 with no known word, 2 with several" in built.output


def test_a_code_with_no_case_gets_a_risk_from_its_words(built):
    risks = morbidity(built, "procedure_risks", "procedure_code", "true")
    new = risks.loc[["90001", "90003", "90002"]]
    assert new["basis"].tolist() == ["words", "average", "words"]
    assert (np.diff(new["linear_risk"]) < -0.5).all()
    assert new["mean_risk"].is_monotonic_decreasing
    assert risks.loc["70001", "basis"] == "few_cases"
    assert "few_cases_and_words" in set(risks["basis"])
    assert built.rows(
        "select outcome_id, procedure_text from risk_models "
        "where model_id = 'universal' and status = 'ok'"
    ) == [("morbidity", "pieces"), ("uti", None)]


def test_words_can_be_kept_out_of_the_risk_model(registry, cases):
    plain = carebench.risk_model(
        cases[["case_id", "procedure_code", "morbidity"]],
        procedures=registry.procedures.to_pandas(),
        risk_from_words=False,
    )
    assert {*plain.procedure_risks["basis"]} <= {"average", "cases", "few_cases"}
    assert "few_cases" in {*plain.procedure_risks["basis"]}


def test_ranges_are_training_rates_and_the_narrowest_wins(built, scores, known):
    ranges = dict(built.rows("select procedure_code, range_id from procedure_descriptions"))
    assert [ranges[code] for code in ("44140", "49450", "0042T")] == ["colon", "other", "other"]
    training = known[known["year"] < 2024]
    groups = training.groupby(training["procedure_code"].map(ranges))["morbidity"]
    rates = groups.mean().where(groups.size() >= 11)
    expected = [rates.get(ranges[code], training["morbidity"].mean()) for code in scores.index]
    assert_allclose(scores["cpt_ranges"], expected)
    assert built.rows(
        "select distinct method, score, status from procedure_complexities "
        "where procedure_code = '70001' and status <> 'ok'"
    ) == [("cpt_ranges", None, "small_cell")]
    assert scores.loc["0042T", ["cpt_svm", "rvu"]].isna().all()


@pytest.mark.parametrize("method", ["text_svm", "cpt_svm", "rvu", "code_and_words"])
def test_aucs_by_split_and_year_follow_from_the_published_scores(built, scores, known, method):
    results = morbidity(built, "complexity_performance", "split", f"method = '{method}'")
    scored = known.assign(score=known["procedure_code"].map(scores[method])).dropna(subset="score")
    samples = {"train": scored["year"] < 2024, "validation": scored["year"] == 2024}
    samples |= {f"train_{year}": scored["year"] == year for year in (2021, 2022, 2023)}
    samples["validation_2024"] = samples["validation"]
    assert {*results.index} == {*samples}
    for split, is_in in samples.items():
        own, row = scored[is_in], results.loc[split]
        assert row.case_count == len(own)
        assert row.auc == pytest.approx(roc_auc_score(own["morbidity"], own["score"].round(12)))
        assert row.auc_lower < row.auc < row.auc_upper


def test_pairs_are_compared_on_the_cases_that_both_score(built, known):
    pairs = morbidity(built, "complexity_comparisons", ["method", "baseline_method"])
    held_out = known[known["year"] == 2024]
    counts = pairs["case_count"]
    assert counts["model_with_text", "model"] == len(held_out)
    assert counts["text_svm", "rvu"] == (held_out["procedure_code"] != "0042T").sum()
    assert counts["model_with_labs_and_text", "model_with_labs"] == held_out["sodium"].count()
    assert_allclose(pairs["auc_difference"], pairs["auc"] - pairs["baseline_auc"], atol=1e-12)
    for pair in [
        ("text_svm", "cpt_ranges"),
        ("model_with_text", "model"),
        ("model_with_labs_and_text", "model_with_text"),
    ]:
        row = pairs.loc[pair]
        assert min(row.auc_difference, row.nri_lower, row.idi_lower, row.r2 - row.baseline_r2) > 0
    assert pairs.loc[("text_svm", "cpt_ranges"), "delong_p"] < 0.05


def test_elimination_keeps_what_matters(built):
    tests = morbidity(built, "complexity_predictors", ["method", "predictor_id"], "true")
    assert (tests["is_kept"] == (tests["wald_p"] <= 0.05)).all()
    full = tests.loc["model_with_labs_and_text"]
    assert full.loc[["text_svm", "albumin", "bleeding_disorder", "asa_class"], "is_kept"].all()
    assert not full.loc["sodium", "is_kept"]
    assert full.loc["asa_class", "degrees_of_freedom"] == 2
    assert {*full.index} - {*tests.loc["model"].index} == {"text_svm", "albumin", "sodium"}
    assert {"rvu", "cpt_ranges"} <= {*full.index}
    assert not built.rows("from risk_terms where predictor_id = 'albumin'")


def test_a_text_score_that_predicts_backwards_is_dropped_and_reclassifies_nobody(built):
    [(r2,)] = built.rows(
        "select r2 from complexity_performance "
        "where outcome_id = 'uti' and method = 'text_svm' and split = 'train'"
    )
    assert r2 == pytest.approx(0, abs=1e-9)
    assert built.rows(
        "select is_kept, auc_difference, delong_p, nri, idi "
        "from complexity_comparisons join complexity_predictors using (outcome_id, method) "
        "where outcome_id = 'uti' and method = 'model_with_text' and split = 'validation' "
        "and predictor_id = 'text_svm'"
    ) == [(False, 0, 1, 0, 0)]


def test_too_few_events_is_a_status(built):
    assert built.rows(
        "select distinct outcome_id, status, auc from complexity_performance "
        "where outcome_id not in ('morbidity', 'uti')"
    ) == [("cardiac", "too_few_events", None)]
    [(diagnostics,)] = built.rows(
        "select diagnostics from model_fits where fit_id = 'cpt_svm/morbidity'"
    )
    assert json.loads(diagnostics).keys() == {"c", "width", "cross_validated_auc"}


def test_the_word_in_most_codes_and_its_spread(built):
    codes = built.frame("from procedure_descriptions")
    codes = codes[codes["procedure_description"].str.contains(" with ", na=False)]
    [(*span, examples)] = built.rows(
        "select * exclude word_rank from word_spans where word_rank = 1"
    )
    ends = codes["procedure_code"].min(), codes["procedure_code"].max()
    assert span == ["with", len(codes), *ends, codes["range_id"].nunique()]
    assert len({*examples.split(" | ")} & {*codes["procedure_description"]}) == 3


def test_codes_with_no_case_at_all_still_have_their_words():
    listed = pd.DataFrame(NEVER_PERFORMED.items(), columns=LISTED)
    marts = carebench.procedure_complexity(procedures=listed)
    assert marts.word_spans.iloc[0].tolist()[:6] == ["open", 1, 2, "49450", "90001", 1]
    assert {*marts.procedure_descriptions["status"]} == {"no_known_word"}
    assert marts.procedure_complexities.empty


def test_validation_outcomes_change_no_score_or_model(built):
    with built.connect(work=True) as work:
        names = ["int_surgical__cases", "int_surgical__profiles", "stg_outcomes"]
        prepared, profiles, outcomes = map(work.table, names)
        codes, further = (work.table(f"int_procedures__{n}") for n in ("codes", "further_values"))
        cases = read_cases(prepared, profiles, outcomes, codes)
        rest = (
            read_codes(codes),
            *read_blocks(cases, prepared, further, work.table("stg_predictors")),
        )
    outcome = cases.outcomes["morbidity"]
    before, after = (
        fit_complexity(replace(cases, outcomes={"morbidity": own}), *rest)
        for own in (outcome, np.where(cases.is_validation, 1 - outcome, outcome))
    )
    learned = ["scores", "weights", "fits", "predictors"]
    assert after.select(learned).equals(before.select(learned))
    assert not after["performance"].equals(before["performance"])
