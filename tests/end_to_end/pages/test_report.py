"""The report, clicked through in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from support.browser import opened
from support.pages import DESCRIPTION, MEASURE, OUTCOME, PROVIDER, SCORE, query, rewritten

FIGURE_COUNTS = {
    "Data quality": 0,
    "Benchmarks": 3,
    "Payment points": 1,
    "Surgical risk": 3,
    "Providers": 0,
    "Procedure complexity": 3,
    "Early warning": 4,
}
SLIP = re.compile(r"NaN|undefined|null(?! value)|false|\[object")
LATEST = "measure_id = 'demo_timely_care' and peer_group = 'all' and year(period_end) = 2025"


@pytest.fixture(scope="module")
def page(browser, out):
    with opened(browser, out / "report.html") as page:
        yield page


def settle(page, act):
    """Do something that changes the address, and wait for the new view."""
    page.evaluate("document.querySelector('main').ariaBusy = null")
    act()
    page.wait_for_selector("main[aria-busy=false]")


def show(page, title, **choices):
    if page.locator("nav [aria-current]").inner_text() == title:
        settle(page, page.locator("nav a").first.click)
    settle(page, page.locator("nav").get_by_text(title).click)
    for key, value in choices.items():
        select = page.locator(f"select[id$=-{key}]:visible")
        if select.input_value() != value:
            settle(page, lambda select=select, value=value: select.select_option(value))
    return page.locator("section:visible")


def drawn(view, title):
    chart = view.get_by_role("img", name=title)
    chart.scroll_into_view_if_needed()
    chart.locator(".main-svg").first.wait_for()
    return chart


def cells(view, title):
    rows = view.locator(".card", has=view.page.get_by_role("heading", name=title)).locator(
        "tbody tr"
    )
    return [text.split("\t") for text in rows.all_inner_texts()]


def tooltip(chart, trace_name, text):
    """The tooltip of the point whose text starts as given."""
    chart.evaluate(
        """(chart, [name, text]) => {
            const curveNumber = chart.data.findIndex((trace) => trace.name === name);
            const tips = chart.data[curveNumber].hovertext;
            const pointNumber = tips.findIndex((tip) => tip.includes(text));
            Plotly.Fx.hover(chart, [{ curveNumber, pointNumber }]);
        }""",
        [trace_name, text],
    )
    return chart.locator(".hovertext").text_content()


def test_it_opens_with_findings_and_rejected_rows_come_first(page, out):
    assert page.locator("nav a").all_inner_texts() == ["Summary", *FIGURE_COUNTS]
    assert "leave out 1 rejected row" in page.locator("article").first.inner_text()
    [top] = query(
        out, f"from provider_benchmarks where {LATEST} and percentile = 90 and method = 'hist'"
    ).benchmark
    expect(page.locator("main")).to_contain_text(
        f"“{MEASURE}”, the best 10% of providers reach {100 * top:.1f}"
    )
    assert page.inner_text("#build-id") == query(out, "from builds").build_id[0]
    assert page.locator(".main-svg, .demo").count() == 0


@pytest.mark.parametrize(("title", "figure_count"), FIGURE_COUNTS.items())
def test_a_section_draws_its_figures_and_fits_a_phone(page, title, figure_count):
    page.set_viewport_size({"width": 360, "height": 4000})
    view = show(page, title)
    assert view.locator(".chart").count() == figure_count
    for heading in view.locator("figure h3").all_inner_texts():
        assert drawn(view, heading).locator(".point, .heatmaplayer image").count() > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert not SLIP.search(view.inner_text())
    page.set_viewport_size({"width": 1280, "height": 900})


def test_every_choice_has_a_view(page):
    page.set_viewport_size({"width": 1280, "height": 100})
    tried = 0
    for title in FIGURE_COUNTS:
        view = show(page, title)
        for name in view.locator("select:enabled").evaluate_all("all => all.map(one => one.id)"):
            values = "select => [...select.options].map(option => option.value)"
            first = page.input_value(f"#{name}")
            for value in [*(set(page.eval_on_selector(f"#{name}", values)) - {first}), first]:
                change = "(select, value) => { select.value = value; select.onchange(); }"
                settle(page, lambda n=name, c=change, v=value: page.eval_on_selector(f"#{n}", c, v))
                assert page.input_value(f"#{name}") == value
                assert not SLIP.search(view.inner_text())
                tried += 1
    assert tried > 40
    page.set_viewport_size({"width": 1280, "height": 900})


def test_benchmarks_and_plots_are_the_marts(page, out):
    view = show(page, "Benchmarks", measure="demo_timely_care")
    marts = query(out, f"from provider_benchmarks where {LATEST} and percentile = 90")
    expected = marts.set_index("method").benchmark[["raw", "raw_10", "abc", "comp", "pm", "hist"]]
    shown = [float(row[1].strip("%\n")) / 100 for row in cells(view, "Six ways")]
    assert shown == pytest.approx(list(expected), abs=0.00051)

    providers = query(out, f"from provider_estimates where {LATEST} and denominator >= 11")
    trace = "(chart, name) => chart.data.find(trace => trace.name === name)"
    estimates = drawn(view, "Caterpillar plot").evaluate(trace, "Estimate")
    means = dict(zip(estimates["customdata"], estimates["y"], strict=True))
    assert means == pytest.approx(
        providers.set_index("provider_id").posterior_mean[list(means)].to_dict(), abs=1e-6
    )
    assert len(means) > 30

    limits = query(out, f"from funnel_limits where {LATEST}").groupby("denominator").limit_998_lower
    curve = drawn(view, "Funnel plot").evaluate(trace, "99.8%")
    assert curve["y"] == pytest.approx(list(limits.first()[curve["x"]]), abs=1e-6)
    assert curve["x"][-1] == providers.denominator.max()


def test_a_poor_fit_is_flagged_wherever_its_results_are_shown(page, out):
    [advice] = query(
        out,
        """from model_fits join populations on fit_id = population_id
        where measure_id = 'split' and peer_group = 'all' and is_poor_fit""",
    ).advice
    settle(page, lambda: page.evaluate("location.hash = 'summary?'"))
    expect(page.locator("li.callout")).to_contain_text("The model fits “Split” poorly")
    view = show(page, "Benchmarks", measure="demo_timely_care")
    expect(view).not_to_contain_text("fits these data poorly")
    flagged = [row[0] for row in cells(view, "Every measure") if "Poor model fit" in row[0]]
    assert [name.split()[0] for name in flagged] == ["Split"]
    view = show(page, "Payment points", standards="The six methods", measure="split")
    expect(view.locator(".callout")).to_contain_text("fits poorly")
    view = show(page, "Benchmarks", measure="split", order="worst")
    assert "Implausible" in cells(view, "Providers")[0][2]
    expect(view.locator(".callout")).to_contain_text(advice)
    settle(page, view.get_by_role("link", name="Hôpital").first.click)
    [row] = [
        row for row in cells(page.locator("section:visible"), "Measures") if "Split" in row[0]
    ][:1]
    assert "Poor model fit" in row[0]


def test_ranks_and_chances_are_the_marts(page, out):
    view = show(page, "Benchmarks", measure="demo_timely_care")
    marts = query(
        out,
        f"""from provider_estimates join provider_exceedances
        using (measure_id, peer_group, period_end, provider_id)
        where {LATEST} and percentile = 90 and estimator = 'hist'""",
    ).set_index("provider_id")
    for name, _, _, _, rank, top, *_ in cells(view, "Providers")[2:8]:
        own = marts.loc[name.split()[-1]]
        assert f"{own.rank_lower} to {own.rank_upper}" in rank
        assert ("Yes" in top) == own.meets_hist
        assert int(re.search(r"(\d+)%", top)[1]) == pytest.approx(100 * own.hist_probability, abs=1)


def test_the_hospitals_benchmark_is_the_marts(page, out):
    view = show(page, "Surgical risk", outcome="morbidity")
    [benchmark] = query(
        out,
        """from hospital_benchmarks
        where (outcome_id, period, percentile, method) = ('morbidity', 'all', 90, 'hist')""",
    ).benchmark
    legend = drawn(view, "Hospitals against").locator(".legend")
    expect(legend).to_contain_text(f"Best 10%: {benchmark:.2f} or less")


def test_the_best_cutoffs_are_the_marts(page, out):
    view = show(page, "Early warning", budget="20", snooze="0")
    best = query(
        out,
        """from ews_budgets
        where cohort = 'all' and alert_budget = 20 and snooze_hours = 0 and score_rank = 1""",
    ).iloc[0]
    name, caught, *_ = cells(view, "The best cutoff")[0]
    assert name.endswith(f"≥ {best.cutoff:g}")
    assert caught == f"{best.sensitivity:.1%}"


def test_a_provider_is_found_by_search_and_leads_to_its_peers(page, out):
    view = show(page, "Providers")
    page.fill("#provider-search", "03 HOPITAL")
    settle(page, lambda: page.keyboard.press("Enter"))
    assert page.inner_text("#provider-name") == "Hôpital 03"
    row = next(row for row in cells(view, "Measures") if row[0].startswith("One small"))
    assert [cell.strip() for cell in row[2:4]] == ["44", "27.3%"]
    settle(page, view.get_by_role("link", name="One small").first.click)
    expect(drawn(view, "Funnel plot").locator(".legend")).to_contain_text("Hôpital 03")
    settle(page, page.go_back)
    assert page.inner_text("#provider-name") == "Hôpital 03"


def test_users_text_stays_text_in_tables_legends_and_tooltips(page):
    view = show(page, "Benchmarks", measure="one_small")
    assert PROVIDER in view.inner_text()
    assert tooltip(drawn(view, "Caterpillar plot"), "Estimate", "alert").startswith(PROVIDER)
    view = show(page, "Surgical risk", outcome="ssi")
    assert OUTCOME in view.inner_text()
    chart = drawn(view, "Calibration by procedure")
    name = chart.evaluate(
        "chart => chart.data.find(one => `${one.hovertext}`.includes('SUM')).name"
    )
    assert tooltip(chart, name, "SUM").startswith(DESCRIPTION)
    view = show(page, "Early warning")
    assert SCORE in drawn(view, "The daily workload").locator(".legendtext").all_text_contents()
    assert page.locator("main :is(script, img, u, i:not(:empty), a[href=x])").count() == 0


def test_printing_draws_every_figure_to_the_width_of_the_page(page):
    page.evaluate("window.print = () => (document.body.dataset.printed = true)")
    page.click("#print-all")
    page.wait_for_selector("body[data-printed]")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    widths = page.locator(".chart").evaluate_all("all => all.map(one => one.layout?.width)")
    assert widths == [680] * sum(FIGURE_COUNTS.values())
    settle(page, lambda: page.evaluate("dispatchEvent(new Event('afterprint'))"))
    assert page.locator("section:visible").count() == 1


def test_the_policy_refuses_a_request_and_a_stray_script(browser, out):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((out / "calculator.html").as_uri())
        assert page.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
        page.evaluate("""document.body.append(
            Object.assign(document.createElement("script"), { text: "window.hasRun = true" }))""")
        assert page.evaluate("window.hasRun") is None


def test_a_subject_without_data_has_no_section_and_no_calculator(browser, out, tmp_path):
    names = query(out, "show tables").name
    emptied = names[names.str.match("risk_|procedure_|hospital_|surgeon_|word_|complexity_|ews_")]
    statements = [f"truncate {name}" for name in emptied]
    statements += ["update builds set is_demo = true", "update input_files set rejected_count = 0"]
    rewritten(out, tmp_path, ";".join(statements))
    assert not (tmp_path / "calculator.html").exists()
    with opened(browser, tmp_path / "report.html") as page:
        titles = ["Summary", "Benchmarks", "Payment points", "Providers", "Data quality"]
        assert page.locator("nav a").all_inner_texts() == titles
        assert page.get_by_role("link", name="Risk calculator").count() == 0
        expect(page.locator(".demo")).to_contain_text("DEMO DATA")
        settle(page, show(page, "Providers").get_by_role("link").first.click)
        expect(page.locator("#provider-name")).to_be_visible()
