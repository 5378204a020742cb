"""What the pages' files hold, whether or not a view shows it. These need no browser."""

import json
import re

import pytest

from support.pages import PATIENT_MARK, RARE_WORD, embedded, query, rewritten

PAGES = ("report.html", "calculator.html")
SMALL = """(population_id, provider_id) in (
    select (population_id, provider_id) from provider_estimates where denominator < 11)"""
FEW = """population_id in (
    select population_id from provider_estimates where measure_id = 'few' and denominator < 11)"""
FEW_STAYS = """(score_id, cohort, cutoff) in (
    select (score_id, cohort, cutoff) from ews_cutoffs
    where unit = 'encounter' and true_positives + false_positives < 11)"""
SMALL_CELLS = [
    f"""update provider_estimates set numerator = 99, expected_rank = 1, posterior_lower = 0
    where {SMALL}""",
    f"update provider_exceedances set meets_raw = not meets_raw, met_count = 9 where {SMALL}",
    f"update provider_points set measure_points = 10 - measure_points where {SMALL}",
    """update provider_changes set trend = 'worse'
    where (previous_population_id, provider_id) in (
        select (population_id, provider_id) from provider_estimates where denominator < 11)""",
    f"update provider_benchmarks set benchmark = benchmark / 2 where {FEW}",
    f"update model_comparisons set benchmark = 0.5 where {FEW}",
    "update model_checks set observed = 9 where statistic = 'share_at_0'",
    f"update funnel_limits set pooled_rate = 0.5 where {FEW}",
    "update procedure_risks set linear_risk = 0, mean_risk = 0.5 where case_count is null",
    "update procedure_risks set linear_risk = 0 where procedure_code = '00002' and basis = 'words'",
    f"update word_complexities set weight = 99 where word = '{RARE_WORD}'",
    "update risk_coefficients set estimate = 9 where term = 'ventilator=yes'",
    f"update ews_alerts set ppv = 0.123 where {FEW_STAYS}",
]


@pytest.fixture(scope="module")
def report(out):
    return embedded(out / "report.html")


def test_the_pages_do_not_depend_on_small_cells_or_patient_level_marts(out, tmp_path):
    for sql in SMALL_CELLS:
        changed = query(out, f"from {sql.split()[1]} where {sql.split('where', 1)[1]}")
        assert len(changed), sql
    drops = [
        f"drop table {name}" for name in ("case_risks", "case_group_risks", "observation_scores")
    ]
    rewritten(out, tmp_path, ";".join(SMALL_CELLS + drops))
    for name in PAGES:
        is_same = (tmp_path / name).read_bytes() == (out / name).read_bytes()
        assert is_same, name


def test_with_no_minimum_everything_is_there(out, tmp_path):
    rewritten(out, tmp_path, """update builds set settings = '{"min_cell_size": 0}'""")
    tables = embedded(tmp_path / "report.html")
    assert len(tables["estimates"]) == len(query(out, "from provider_estimates"))
    assert RARE_WORD in set(tables["words"].word)
    assert '"withheld": ["' not in (tmp_path / "calculator.html").read_text("utf-8")
    heights = sum(height for bars in tables["histograms"].bars for _, height in bars)
    assert heights == query(out, "from performance_distributions").provider_count.sum()


def test_no_patient_id_is_in_a_page(out):
    assert query(out, "from case_risks").case_id.str.startswith(PATIENT_MARK).all()
    for name in PAGES:
        tables = "".join(table.to_csv() for table in embedded(out / name).values())
        is_there = PATIENT_MARK in tables + (out / name).read_text("utf-8")
        assert not is_there, name


def test_histograms_hold_only_the_providers_that_are_shown(report):
    assert report["estimates"].denominator.min() >= 11
    sizes = report["estimates"].groupby("population").size()
    for row in report["histograms"].itertuples():
        assert sum(height for _, height in row.bars) == sizes[row.population]


def test_subtraction_from_a_pooled_rate_leaves_no_small_cell(out, report):
    shown = report["estimates"].groupby("population").denominator.sum()
    compared = (
        report["populations"].set_index("population").loc[report["funnels"].population.unique()]
    )
    totals = query(out, "select *, period_end::varchar as day from populations").fillna({"day": ""})
    totals = totals.set_index(["measure_id", "day", "peer_group"]).patient_count
    remainders = {
        (row.measure_id, row.period_end, row.peer_group): totals[
            row.measure_id, row.period_end, row.peer_group
        ]
        - shown[row.Index]
        for row in compared.fillna({"period_end": ""}).itertuples()
    }
    assert remainders["one_small", "", "all"] == 1 + 40
    assert not [remainder for remainder in remainders.values() if 0 < remainder < 11]


def test_a_small_hospital_or_ward_hides_the_next_smallest_too(out, report):
    marts = query(out, "from hospital_outcomes where outcome_id = 'mortality' and period = 'all'")
    shown = report["hospitals"].query("outcome_id == 'mortality' and period == 'all'")
    smallest = marts.provider_id[marts.case_count.idxmin()]
    assert set(marts.provider_id) - set(shown.provider_id) == {"tiny", smallest}
    assert query(out, "from ews_scores").cohort.nunique() == 4
    assert report["scores"].cohort.nunique() == 2


def test_a_rare_reference_class_leaves_no_trace_in_the_other_coefficients(out, tmp_path):
    """Had the two fit patients done otherwise, these coefficients would all have moved together."""
    moved = """update risk_coefficients set estimate = estimate + if(term = 'intercept', -1, 1)
        where term = 'intercept' or term like 'frailty=%'"""

    def estimates(folder):
        text = (folder / "calculator.html").read_text("utf-8")
        outcomes = json.loads(re.search(r'id="model">(.*?)</script>', text)[1])["outcomes"]
        return outcomes[0]["estimates"]

    assert estimates(rewritten(out, tmp_path, moved)) == pytest.approx(estimates(out))
