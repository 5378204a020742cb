"""Early warning scores on public ICU data, and on the demo."""

import pandas as pd
import pytest
from scipy.stats import norm

from carebench.demo.early_warning import EVENTS_PER_DAY, WHEN_DUE
from support.builds import build
from support.reference import ROOT, shared


@pytest.fixture(scope="module")
def physionet(tmp_path_factory):
    return build(tmp_path_factory.mktemp("physionet") / "out", shared("data/physionet-2019-a"))


@pytest.mark.parametrize("mart", ["ews_cutoffs", "ews_alerts"])
def test_physionet_counts_equal_the_reference(physionet, mart):
    expected = pd.read_csv(shared(f"expected/physionet-2019-a.{mart}.csv"))
    published = physionet.rows(f"select {', '.join(expected.columns)} from {mart}")
    assert set(expected.itertuples(index=False, name=None)) <= set(published)


def test_mimic_builds_through_its_mapping(tmp_path):
    data = shared("data/mimic-iii-demo")
    built = build(tmp_path / "out", data, config=ROOT / "examples/mimic-iii-demo")
    stays = pd.read_csv(data / "icustays.csv", parse_dates=["intime", "outtime"]).merge(
        pd.read_csv(data / "admissions.csv", parse_dates=["deathtime"]), on="hadm_id"
    )
    died = stays.deathtime.between(stays.intime, stays.outtime)
    days = (stays.deathtime.where(died, stays.outtime) - stays.intime).sum() / pd.Timedelta(days=1)
    [row] = built.rows("""
        select encounter_count, event_count, patient_days, complete_rate
        from ews_scores where score_id = 'qsofa'
    """)
    assert row[:3] == pytest.approx((136, died.sum(), days))
    # The mapping takes no GCS total, so qSOFA is complete only by summing the parts.
    assert row[3] > 0.8


def test_the_demo_shows_that_the_higher_auroc_can_be_the_worse_score(tmp_path):
    built = build(tmp_path / "out", None, "--select", "+ews_budgets")
    rows = built.rows("select score_id, auroc, events_per_patient_day from ews_scores", work=True)
    aurocs = {name: auroc for name, auroc, _ in rows}
    # About 180 events and 1,000 due observations: three standard errors each.
    assert rows[0][2] == pytest.approx(EVENTS_PER_DAY, rel=0.23)
    for name, (mean, sd) in WHEN_DUE.items():
        assert aurocs[name] == pytest.approx(norm.cdf(mean / (1 + sd**2) ** 0.5), abs=0.025)
    assert max(aurocs, key=aurocs.get) == "demo_broad"
    best = (
        "select alert_budget, score_id from ews_budgets where snooze_hours = 8 and score_rank = 1"
    )
    assert {(5, "demo_sharp"), (50, "demo_broad")} <= set(built.rows(best, work=True))
