"""The calculator, filled in in Chromium."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit, logit

from support.browser import opened
from support.pages import DESCRIPTION, OUTCOME, query, rewritten

# What a person does, in one call: choose the procedure, type or select each answer, read the risks.
FILL_IN = """async ([code, answers]) => {
    const part = (id) => document.getElementById(id);
    const changed = (input) => input.dispatchEvent(new Event("input", { bubbles: true }));
    const folded = (text) => text.toLowerCase().replaceAll("_", " ");
    part("reset").click();
    for (const input of part("factors").elements) {
        const answer = answers[input.id.replace("factor-", "")] ?? "";
        const option = [...(input.options ?? [])].find((it) => folded(it.text) === folded(answer));
        input.value = option?.value ?? answer;
    }
    part("procedure-search").value = code;
    changed(part("procedure-search"));
    document.querySelector(".search li button").click();
    while (part("procedure").hidden) await new Promise((resume) => setTimeout(resume));
    const risks = {};
    for (const score of [...document.getElementsByName("adjustment")].reverse()) {
        score.click();
        for (const row of document.querySelectorAll(".risk")) {
            const risk = Number(row.querySelector("data").value);
            (risks[row.id.replace("risk-", "")] ??= []).unshift(risk);
        }
    }
    return risks;
}"""


@pytest.fixture(scope="module")
def page(browser, out):
    with opened(browser, out / "calculator.html") as page:
        yield page


@pytest.fixture(scope="module")
def cases(out):
    cases = pd.read_csv(out.parent / "data/surgical_cases.csv", dtype=str, index_col="case_id")
    return cases.replace(r"^(\d+)\.0$", r"\1", regex=True)


@pytest.fixture(scope="module")
def ordinary(cases):
    """A patient with every answer given, and the commonest of each."""
    return cases.mode().iloc[0].dropna().to_dict()


def fill_in(page, case):
    answers = {name: value for name, value in case.items() if pd.notna(value)}
    answers = {name: {"True": "1", "False": "0"}.get(text, text) for name, text in answers.items()}
    return page.evaluate(FILL_IN, [case["procedure_code"], answers])


def test_risks_equal_the_sql_for_random_patients_at_each_adjustment(page, out, cases):
    expected = query(out, "from case_risks").set_index(["case_id", "outcome_id"])
    compared = imputed = 0
    rare = query(out, "from procedure_risks where case_count is null").procedure_code
    common = cases[~cases.procedure_code.isin(rare)]
    for case_id, case in common.sample(60, random_state=1).iterrows():
        for outcome_id, risks in fill_in(page, case).items():
            row = expected.loc[case_id, outcome_id]
            # The SQL rounds logits to 10 places.
            assert risks == pytest.approx([row.risk, row.risk_sas2, row.risk_sas3], rel=1e-8)
            compared += 1
            imputed += case[["albumin", "age", "diabetes", "smoker"]].isna().any()
    assert compared > 120
    assert imputed > 50


def test_a_surgeon_searches_answers_and_prints_one_page(page, out, ordinary):
    fill_in(page, ordinary)
    page.click("#reset")
    expect(page.locator("#print")).to_be_disabled()
    assert page.input_value("#factor-age") == ""
    page.fill("#procedure-search", "REPAIR sum")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#procedure strong")).to_have_text(DESCRIPTION)
    expect(page.locator("#results")).to_contain_text("Please answer")
    page.click("#answer-no")
    for select in page.locator("select:has(option:checked:text-is('Needed'))").element_handles():
        select.select_option(label=ordinary[select.get_attribute("id")[7:]].capitalize())
    page.fill("#factor-height_cm", "180")
    page.fill("#factor-weight_kg", "81")
    page.get_by_label("significantly higher").check()
    expect(page.locator("#risk-ssi h3")).to_have_text(OUTCOME)
    expect(page.locator("#risk-ssi")).to_contain_text("Above average")
    expect(page.locator("#answers")).to_contain_text("Body mass index: 25.0")
    expect(page.locator("#results")).to_contain_text("adjustment score 3")
    expect(page.locator("#results")).to_contain_text("No model could be fitted (too few events)")
    [c_statistic] = query(
        out,
        "from risk_performance where (outcome_id, cohort, split) = ('ssi', 'all', 'validation')",
    ).c_statistic
    expect(page.locator("#performance")).to_contain_text(f"{c_statistic:.3f}")
    # With as many rows as the eight shipped outcomes make.
    page.eval_on_selector(
        ".risks", "all => { while (!all.children[7]) all.append(all.lastChild.cloneNode(true)) }"
    )
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
    assert page.evaluate("[location.hash, localStorage.length, sessionStorage.length]") == [
        "",
        0,
        0,
    ]


def test_height_and_weight_give_the_risk_of_their_bmi(page, ordinary):
    without = ordinary | {"bmi": None}
    derived = fill_in(page, without | {"height_cm": "160", "weight_kg": "76.8"})
    assert derived == fill_in(page, ordinary | {"bmi": "30"})
    assert derived != fill_in(page, ordinary | {"bmi": "29.9"})


@pytest.mark.parametrize(("name", "text"), [("age", "130"), ("age", "7o"), ("albumin", "1,234")])
def test_a_bad_answer_gives_a_message_and_no_risk(page, ordinary, name, text):
    assert fill_in(page, ordinary | {name: text}) == {}
    assert page.get_attribute(f"#factor-{name}", "aria-invalid") == "true"


def test_a_decimal_comma_is_a_decimal_point(page, ordinary):
    assert (
        fill_in(page, ordinary | {"albumin": "2,5"})
        == fill_in(page, ordinary | {"albumin": "2.5"})
        != {}
    )


def test_it_says_when_an_estimate_rests_on_few_cases_or_on_words(page, out, ordinary):
    few = query(out, "from procedure_risks where case_count between 11 and 24").procedure_code[0]
    for code, phrase in [(few, "rest on few cases"), ("00003", "rest on the words")]:
        assert fill_in(page, ordinary | {"procedure_code": code})
        expect(page.locator("#results")).to_contain_text(phrase)
    fill_in(page, ordinary)
    expect(page.locator("#results")).not_to_contain_text("rest on")


def test_a_rare_procedure_is_scored_as_a_new_one(page, out, ordinary):
    """All four patients who had 00001 died. 00002 has the same known words, and no case."""
    code = "00001"
    risks = query(out, "from procedure_risks where outcome_id = 'mortality'")
    risks = risks.set_index("procedure_code")
    [slope] = query(
        out, "from risk_coefficients where outcome_id = 'mortality' and term = 'linear_risk'"
    ).estimate
    usual = fill_in(page, ordinary)["mortality"][0]
    shift = risks.as_new_linear_risk[code] - risks.linear_risk[ordinary["procedure_code"]]
    rare = fill_in(page, ordinary | {"procedure_code": code})["mortality"][0]
    assert rare == pytest.approx(expit(logit(usual) + slope * shift))
    assert risks.as_new_linear_risk[code] == risks.as_new_linear_risk["00002"]
    assert risks.as_new_linear_risk[code] < risks.linear_risk[code] - 0.5
    expect(page.locator("#results")).to_contain_text("are a rough guide")


@pytest.mark.parametrize("change", [{"ventilator": "1"}, {"frailty": "fit"}])
def test_a_small_cell_gets_a_reason_and_no_estimate(page, ordinary, change):
    assert fill_in(page, ordinary | change) == {}
    expect(page.locator("#results")).to_contain_text(
        re.compile("fewer than 11 patients", re.IGNORECASE)
    )


def test_demo_data_is_marked_on_a_phone_and_in_print(browser, out, ordinary, tmp_path):
    rewritten(out, tmp_path, "update builds set is_demo = true")
    with opened(browser, tmp_path / "calculator.html", width=360) as page:
        fill_in(page, ordinary)
        page.locator("footer").scroll_into_view_if_needed()
        expect(page.get_by_text("Never use it for a real one")).to_be_in_viewport()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.emulate_media(media="print")
        assert page.evaluate("getComputedStyle(document.body, '::after').content") == '"DEMO DATA"'
