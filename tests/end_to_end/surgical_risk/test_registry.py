"""One small registry with many awkward cases in it, built as a user would."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, logit

from carebench.demo.surgical_registry import simulate_registry
from carebench.fits.surgical.cases import read_cases, read_populations
from carebench.fits.surgical.patients import learn_patient_terms
from carebench.fits.surgical.risk_model import fit_outcome
from carebench.stats.regression.laplace import WEAK_PRIOR_SD
from support.builds import build
from support.files import write_files

SEEDS = {
    "outcomes.csv": "outcome_id\nwide_spread\nnever\nlookalike\n",
    "predictors.csv": """
        predictor_id,type,levels
        Serum Albumin,number,
        order,category,first|surgeon's choice
        """,
    "procedures.csv": "procedure_code,procedure_description\n00100,never performed\n",
    "surgeon_ratings.csv": "scenario_id,rater_id,rating\n"
    + "".join(f"a,{rater},{rating}\n" for rater, rating in enumerate([1, 2, 2, 2, 3, 4, 5, 5]))
    + "".join(f"tie,{rater},{rating}\n" for rater, rating in enumerate([1, 1, 4, 4, 5])),
}


@pytest.fixture(scope="module")
def cases():
    random = np.random.default_rng(7)
    cases = simulate_registry(12_000, 20, 150, seed=7).surgical_cases.to_pandas()
    cases["split"] = np.where(random.random(len(cases)) < 0.25, "validation", "train")
    cases["serum_albumin"] = random.normal(4, 0.5, len(cases)).round(1)
    cases.loc[::5, "serum_albumin"] = np.nan
    cases["order"] = random.choice(["first", "surgeon's choice", None], len(cases))
    effects = random.normal(0, 1.2, 20)[pd.factorize(cases["provider_id"])[0]]
    cases["wide_spread"] = (random.random(len(cases)) < expit(effects - 4.5)).astype(int)
    cases["never"] = 0
    # Every hospital has the same rate.
    cases["lookalike"] = (cases.groupby("provider_id").cumcount() % 10 == 0).astype(int)
    cases["ventilator"] = 0
    cases.loc[cases.index[cases["mortality"] == 1][:3], "ventilator"] = 1
    cases.loc[:2, "provider_id"] = "tiny"
    cases.loc[3:20, ["provider_id", "operation_date"]] = "joined late", "2024-06-01"
    cases.loc[3:4, "operation_date"] = "2023-12-01"
    cases.loc[21, "provider_id"] = None
    # One patient five times over, with no outcome, differing in ASA class or code.
    twins = cases.loc[[30] * 5, "procedure_code":"acute_renal_failure"].assign(
        case_id=["asa 2", "asa 7", "asa blank", "asa 4", "new code"], asa_class=[2, 7, None, 4, 2]
    )
    twins.iloc[-1, 0] = "0042T"
    return pd.concat([cases, twins], ignore_index=True)


def build_cases(folder, cases, *flags, **options):
    data = write_files(folder / "data", SEEDS)
    cases.to_csv(data / "surgical_cases.csv", index=False)
    return build(folder / "out", data, *flags, **options)


@pytest.fixture(scope="module")
def built(cases, tmp_path_factory):
    folder = tmp_path_factory.mktemp("registry")
    return build_cases(folder, cases, command="build", publish_patient_level=True)


def fit_in_python(built, model_id, outcome_id, change=lambda cases: cases, prior_sd=WEAK_PRIOR_SD):
    """Each case's logit from the trained and the published model, or why there is no model."""
    with built.connect(work=True) as work:
        names = ["cases", "profiles", "procedures"]
        prepared, profiles, procedures = (work.table(f"int_surgical__{name}") for name in names)
        ids = prepared.df()["case_id"]
        cases = read_cases(prepared, profiles, work.table("stg_outcomes"), procedures)
        seeds = work.table("stg_predictors"), work.table("stg_procedure_groups")
        [population] = [p for p in read_populations(cases, *seeds) if p.model_id == model_id]
    cases = change(cases)
    patients = [
        learn_patient_terms(cases, population.predictors, population.is_member & rows)
        for rows in (~cases.is_validation, True)
    ]
    models = fit_outcome(cases, population, cases.outcomes[outcome_id], patients, prior_sd)
    if models.status != "ok":
        return models.status
    logits = {"trained": models.trained.logits(cases), "published": models.published.logits(cases)}
    return pd.DataFrame(logits, index=ids)[population.is_member]


@pytest.mark.parametrize(
    ("mart", "model_id", "outcome_id"),
    [("case_risks", "universal", "mortality"), ("case_group_risks", "colectomy", "morbidity")],
)
def test_sql_and_python_give_the_same_risks(built, mart, model_id, outcome_id):
    python = fit_in_python(built, model_id, outcome_id)["published"]
    sql = built.frame(f"from {mart} where outcome_id = '{outcome_id}'").set_index("case_id")
    assert len(sql) == len(python) > 500
    assert_allclose(sql["risk"], expit(python[sql.index]), rtol=1e-8)


def test_the_published_marts_alone_score_a_patient_with_missing_values(built, cases):
    patient = cases.set_index("case_id").loc["asa blank"]
    terms = built.frame("from risk_terms where model_id = 'universal' and status = 'ok'")

    def value(term):
        given = patient.get(term.predictor_id)
        if pd.isna(given):
            return np.nan
        if term.predictor_type == "category":
            return given == term.level
        return (
            given
            if pd.isna(term.level)
            else not (given < term.lower_bound or given >= term.upper_bound)
        )

    terms = terms.assign(value=[float(value(term)) for term in terms.itertuples()]).set_index(
        "term"
    )
    covariance = built.frame("from risk_term_covariances where model_id = 'universal'").pivot(
        index="term", columns="other_term", values="covariance"
    )
    known, unknown = (terms.index[terms["value"].isna() == blank] for blank in (False, True))
    weights = np.linalg.solve(covariance.loc[known, known], (terms["value"] - terms["mean"])[known])
    imputed = terms["mean"][unknown] + covariance.loc[unknown, known] @ weights
    values = terms["value"].fillna(imputed.where(terms["level"].isna(), imputed.clip(0, 1)))
    where, code = "where outcome_id = 'ssi' and", patient["procedure_code"]
    [(values["linear_risk"],)] = built.rows(
        f"select linear_risk from procedure_risks {where} procedure_code = '{code}'"
    )
    values["intercept"] = 1
    estimates = built.frame(f"from risk_coefficients {where} model_id = 'universal'")
    [(risk,)] = built.rows(f"select risk from case_risks {where} case_id = 'asa blank'")
    assert len(unknown) >= 2
    assert expit(estimates.set_index("term")["estimate"] @ values) == pytest.approx(risk)


def test_validation_outcomes_and_predictors_change_no_other_prediction(built):
    def scramble(cases):
        changed = np.where(cases.is_validation, 1, cases.outcomes["morbidity"])
        return replace(cases, outcomes={"morbidity": changed})

    def move_to_one_profile(cases):
        return replace(cases, profiles=np.where(cases.is_validation, 0, cases.profiles))

    before = fit_in_python(built, "universal", "morbidity")
    after = fit_in_python(built, "universal", "morbidity", scramble)
    assert after["trained"].equals(before["trained"])
    assert not np.allclose(after["published"], before["published"], atol=0.1)
    moved = fit_in_python(built, "universal", "morbidity", move_to_one_profile)
    training = built.frame("from int_surgical__cases where split = 'train'", work=True)["case_id"]
    assert moved["trained"][training].equals(before["trained"][training])


def test_nothing_leaks_through_dbt_and_row_order_does_not_matter(built, cases, tmp_path):
    changed = cases.sample(frac=1, random_state=0)
    is_held_out = changed["split"] == "validation"
    changed.loc[is_held_out, "morbidity"] = 1 - changed["morbidity"]
    models = ["+risk_calibration", "+hospital_outcomes"]
    rebuilt = build_cases(tmp_path, changed, "--threads", "1", "--select", *models)

    points = "from risk_calibration where outcome_id = 'morbidity' and grouped_by = 'procedure'"
    before, after = built.frame(points), rebuilt.frame(points, work=True)
    predicted = ["model_id", "mean_risk", "risk_lower_quartile", "risk_upper_quartile"]
    assert set(before["model_id"]) == {"universal", "colectomy"}
    assert after[predicted].equals(before[predicted])
    assert (after["event_count"] == before["case_count"] - before["event_count"]).all()
    hospitals = "from hospital_outcomes where outcome_id <> 'morbidity'"
    assert rebuilt.rows(hospitals, work=True) == built.rows(hospitals)


def test_an_unknown_outcome_is_scored_but_not_fitted(built, cases):
    assert built.rows(
        "select case_count, event_count, "
        "(select count(*) from case_risks where outcome_id = 'ssi') "
        "from risk_models where model_id = 'universal' and outcome_id = 'ssi'"
    ) == [(cases["ssi"].count(), cases["ssi"].sum(), len(cases))]
    assert cases["ssi"].count() < len(cases)


def test_separation_no_events_and_identical_hospitals(built):
    [(estimate, error)] = built.rows(
        "select estimate, standard_error from risk_coefficients "
        "where model_id = 'universal' and outcome_id = 'mortality' and term = 'ventilator=yes'"
    )
    assert 0 < estimate < 8
    assert 0 < error < WEAK_PRIOR_SD
    assert built.rows(
        "select outcome_id, status, hospital_sd from risk_models "
        "where model_id = 'universal' and outcome_id in ('lookalike', 'never')"
    ) == [("lookalike", "ok", 0), ("never", "too_few_events", None)]
    assert built.rows(
        "select distinct odds_ratio, decile, outlier from hospital_outcomes "
        "where outcome_id = 'lookalike' and period = 'all' and status = 'ok'"
    ) == [(1, None, "none")]


def test_separation_without_the_prior_is_a_status(built):
    assert fit_in_python(built, "universal", "mortality", prior_sd=np.inf) == "not_converged"
    assert built.rows(
        "select engine, status from model_fits where fit_id = 'universal/mortality'"
    ) == [("laplace", "ok")]


def test_asa_class_7_is_blanked_and_imputed(built):
    assert built.rows("select column_name, action, row_count from data_issues") == [
        ("asa_class", "blanked", 1)
    ]
    risks = dict(built.rows("select case_id, risk from case_risks where outcome_id = 'mortality'"))
    assert risks["asa 2"] < risks["asa 7"] == risks["asa blank"] < risks["asa 4"]


def test_a_code_with_no_known_outcome_gets_a_labelled_fallback(built):
    [(fallback,)] = built.rows(
        "select new_procedure_linear_risk from risk_models "
        "where model_id = 'universal' and outcome_id = 'ssi'"
    )
    assert built.rows(
        "select procedure_code, procedure_description, case_count, linear_risk "
        "from procedure_risks where outcome_id = 'ssi' and basis = 'average' order by all"
    ) == [("00100", "never performed", 0, fallback), ("0042T", None, 0, fallback)]
    assert built.rows("select count(risk_sas3) from case_risks where case_id = 'new code'") == [
        (10,)
    ]


def test_surgeon_adjustment_uses_own_patients_or_for_a_rare_code_all(built):
    risks = built.frame("from case_risks where outcome_id = 'morbidity'")
    codes = built.frame("from procedure_risks where outcome_id = 'morbidity'")
    codes = codes.set_index("procedure_code")
    [(slope,)] = built.rows(
        "select estimate from risk_coefficients "
        "where outcome_id = 'morbidity' and term = 'linear_risk'"
    )
    patients = logit(risks["risk"]) - slope * risks["procedure_code"].map(codes["linear_risk"])
    assert set(codes["basis"]) == {"cases", "few_cases", "average"}
    for code, row in codes.iterrows():
        own = risks[risks["procedure_code"] == code]
        scored = own["risk"] if row.basis == "cases" else expit(patients + slope * row.linear_risk)
        assert_allclose([row.mean_risk, row.risk_sd], [scored.mean(), scored.std()], rtol=5e-4)
        for score in (2, 3):
            floor = row.mean_risk + (score - 1) * row.risk_sd
            assert_allclose(own[f"risk_sas{score}"], own["risk"].clip(lower=floor).clip(upper=1))


def test_expected_counts_sum_to_the_observed_though_typical_risks_run_low(built, cases):
    totals = built.frame(
        "select sum(observed_count) as observed, sum(expected_count) as expected "
        "from (select unnest(hospitals, max_depth := 2) from int_surgical__fits) "
        "where outcome_id = 'wide_spread' group by period",
        work=True,
    )
    assert len(totals) == 5
    assert_allclose(totals["expected"], totals["observed"], rtol=1e-8)
    [(typical,)] = built.rows("select sum(risk) from case_risks where outcome_id = 'wide_spread'")
    assert typical < 0.8 * cases["wide_spread"].sum()


def test_deciles_and_outliers_follow_the_odds_ratios(built):
    hospitals = built.frame(
        "from hospital_outcomes where outcome_id = 'wide_spread' and period = '2022' "
        "and status = 'ok' order by odds_ratio"
    )
    assert hospitals["decile"].is_monotonic_increasing
    assert set(hospitals["decile"]) == set(range(1, 11))
    assert hospitals["decile"].value_counts().max() <= 3
    is_high = hospitals["odds_ratio_lower"] > 1
    assert is_high.any()
    assert (hospitals["outlier"].eq("high") == is_high).all()


def test_small_cells_are_hidden_and_cannot_be_had_by_subtraction(built):
    assert built.rows(
        "select period, case_count, status, odds_ratio is not null from hospital_outcomes "
        "where outcome_id = 'lookalike' and provider_id = 'joined late' order by all"
    ) == [
        ("2023", None, "small_cell", False),
        ("2024", None, "small_cell", True),
        ("all", 18, "ok", True),
    ]
    assert built.rows(
        "select distinct case_count, observed_count, expected_count, odds_ratio, decile, outlier "
        "from hospital_outcomes where provider_id = 'tiny'"
    ) == [(None,) * 6]
    for mart in ("procedure_risks", "risk_performance", "risk_calibration"):
        assert not built.rows(f"from {mart} where case_count between 1 and 10")


def test_both_models_are_judged_on_the_same_colectomy_patients(built, cases):
    held_out = cases[(cases["split"] == "validation") & cases["morbidity"].notna()]
    for cohort, rows in {
        "colectomy": held_out["indication"].notna(),
        "colectomy: indication=neoplasm": held_out["indication"] == "neoplasm",
    }.items():
        counts = (rows.sum(), held_out["morbidity"][rows].sum())
        assert built.rows(
            "select model_id, case_count, event_count, c_statistic > 0.6 from risk_performance "
            f"where outcome_id = 'morbidity' and split = 'validation' and cohort = '{cohort}'"
        ) == [("colectomy", *counts, True), ("universal", *counts, True)]
    terms = {
        term.partition("=")[0]
        for (term,) in built.rows("select term from risk_coefficients where model_id = 'colectomy'")
    }
    assert {"subtype", "indication", "serum_albumin", "order"} <= terms
    assert "linear_risk" not in terms


def test_agreement_is_the_share_within_a_point_of_the_mode(built):
    assert built.rows("from surgeon_agreements") == [("a", 8, 2, 5 / 8), ("tie", 5, 4, 3 / 5)]
