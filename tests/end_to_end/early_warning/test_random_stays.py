"""The SQL against plain loops, on untidy random stays."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

import pytest
from scipy.stats import mannwhitneyu

from support.builds import build
from support.early_warning import CHARTS, HOUR, alerts, feeds, observations
from support.files import write_files
from support.random_stays import OWN_BANDS, random_stays

CARRY = 6
OWN_CHARTS = CHARTS | {
    "qsofa": {"respiratory_rate": {21: 0, 100: 1}, "gcs": {13: 1, 15: 0}},
    "o'wn": {"heart_rate": {59: -2, 350: 5}},
}


@dataclass
class Followed:
    ward: str | None
    days: float
    event: datetime | None
    has_event: bool
    scores: dict


def follow(stays, horizon):
    distinct = [
        time for s in stays for time, _ in {(t, tuple(sorted(r.items()))) for t, r in s.vitals}
    ]
    times = sorted(distinct + [time for stay in stays for time, *_ in stay.external])
    data_end = times[int(0.999 * (len(times) - 1))]
    for stay in stays:
        in_stay = [
            time
            for time, kind in stay.events
            if kind != "fall" and stay.admitted <= time <= (stay.discharged or time)
        ]
        event = min(in_stay, default=None)
        seen = [row[0] for row in stay.vitals + stay.external] + [event or stay.admitted]
        last_seen = max([stay.admitted, *(time for time in seen if time <= data_end)])
        closed = stay.discharged or (last_seen if data_end - last_seen >= 48 * HOUR else None)
        if closed and event and event > closed:
            event = None
        end = min(filter(None, [closed, event, data_end - horizon]))
        if end >= stay.admitted:
            scores = observations(stay, end, event, CARRY * HOUR, OWN_CHARTS)
            days = (end - stay.admitted) / timedelta(days=1)
            yield Followed(stay.ward, days, event, event == end, scores)


@pytest.fixture(scope="module")
def stays():
    return random_stays()


@pytest.fixture(scope="module")
def built(tmp_path_factory, stays):
    folder = tmp_path_factory.mktemp("random")
    return build(
        folder / "out",
        write_files(folder / "data", feeds(stays) | {"score_bands.csv": OWN_BANDS}),
        min_cell_size=0,
        ews_horizon_hours=[4.5, 24],
        ews_snooze_hours=[0, 2.5, 8],
        ews_carry_forward_hours=CARRY,
        ews_event_types=["arrest", "ICU"],
        ews_cohorts="Ward",
    )


@pytest.fixture(scope="module")
def populations(stays):
    """The followed stays, by horizon and cohort."""
    populations = {}
    for hours in (4.5, 24):
        for stay in follow(stays, hours * HOUR):
            for cohort in ("all", f"ward={stay.ward or ''}"):
                populations.setdefault((hours, cohort), []).append(stay)
    return populations


def is_due(stay, time, hours):
    return bool(stay.event) and stay.event - time <= hours * HOUR


def test_every_score_and_population_is_reported(built, populations):
    names = [*OWN_CHARTS, "news_or_trigger", "news2_or_trigger", "smooth", "whole"]
    assert set(built.rows("select score_id, horizon_hours, cohort from ews_alerts")) == {
        (name, *population) for name in names for population in populations
    }
    cutoffs = dict(built.rows("select score_id, list(distinct cutoff) from ews_cutoffs group by 1"))
    assert sorted(cutoffs["whole"]) == list(range(-3, 10))
    assert sorted(cutoffs["o'wn"]) == list(range(-2, 6))
    assert 30 < len(cutoffs["smooth"]) < 70


def test_confusion_counts(built, populations):
    rows = built.rows("""
        select score_id, horizon_hours, cohort, unit, cutoff,
            true_positives, false_positives, false_negatives, true_negatives
        from ews_cutoffs
    """)
    for name, hours, cohort, unit, cutoff, *counts in rows:
        cells = []
        for stay in populations[hours, cohort]:
            marks = [(v >= cutoff, is_due(stay, t, hours)) for t, v, _ in stay.scores.get(name, [])]
            if unit == "observation":
                cells += marks
            elif stay.has_event:
                cells.append(((True, True) in marks, True))
            else:
                cells.append((any(is_positive for is_positive, _ in marks), False))
        order = [(True, True), (True, False), (False, True), (False, False)]
        assert counts == [cells.count(cell) for cell in order], (name, hours, cohort, unit, cutoff)


def test_alerts(built, populations):
    rows = built.rows("""
        select score_id, horizon_hours, cohort, snooze_hours, cutoff, alert_count, true_alert_count,
            event_count, detected_event_count, patient_days, median_lead_hours
        from ews_alerts
    """)
    for name, hours, cohort, snooze, cutoff, *figures in rows:
        stays = populations[hours, cohort]
        alert_count, true_count, leads = 0, 0, []
        for stay in stays:
            fired = alerts(stay.scores.get(name, []), cutoff, snooze * HOUR)
            true = [time for time in fired if is_due(stay, time, hours)]
            alert_count += len(fired)
            true_count += len(true)
            if true and stay.has_event:
                leads.append((stay.event - true[0]) / HOUR)
        events, days = sum(s.has_event for s in stays), sum(s.days for s in stays)
        expected = [alert_count, true_count, events, len(leads), days]
        expected.append(median(leads) if leads else None)
        assert figures == pytest.approx(expected), (name, hours, cohort, snooze, cutoff)


def test_auroc_and_completeness(built, populations):
    rows = built.rows(
        "select score_id, horizon_hours, cohort, auroc, complete_rate from ews_scores"
    )
    for name, hours, cohort, auroc, complete_rate in rows:
        values, completes = {True: [], False: []}, []
        for stay in populations[hours, cohort]:
            for time, value, is_complete in stay.scores.get(name, []):
                values[is_due(stay, time, hours)].append(value)
                completes.append(is_complete)
        wins = mannwhitneyu(values[True], values[False]).statistic
        assert auroc == pytest.approx(wins / len(values[True]) / len(values[False]))
        expected = None if None in completes else sum(completes) / len(completes)
        assert complete_rate == pytest.approx(expected)


@pytest.mark.parametrize(
    ("feed", "used"),
    [
        ("vitals", "sum(observation_count) filter (score_id = 'news')"),
        ("external_scores", "sum(observation_count) filter (score_type = 'external')"),
        ("deterioration_events", "max(event_count)"),
        ("encounters", "max(encounter_count)"),
    ],
)
def test_adjustments_explain_every_kept_row_that_is_not_used(built, feed, used):
    [(kept, adjusted, counted)] = built.rows(f"""
        select
            (select kept_count from input_files where feed = '{feed}'),
            (select coalesce(sum(row_count), 0) from ews_adjustments
                where feed = '{feed}' and coalesce(horizon_hours, 24) = 24
                and (action = 'left_out' or reason = 'same_moment_as_another_row')),
            (select {used} from ews_scores where horizon_hours = 24 and cohort = 'all')
    """)
    assert kept == adjusted + counted
    assert "closed: open but silent for two days" in built.output


def test_a_budget_gets_the_most_sensitive_cutoff_that_fits(built):
    assert built.rows("""
        select count(*) filter (budgets.sensitivity is distinct from best), count(best) > 100
        from ews_budgets as budgets, lateral (
            select max(sensitivity) as best from ews_alerts as alerts
            where (alerts.score_id, alerts.horizon_hours, alerts.cohort, alerts.snooze_hours)
                = (budgets.score_id, budgets.horizon_hours, budgets.cohort, budgets.snooze_hours)
                and alert_count > 0 and alerts.alerts_per_100_patient_days <= alert_budget
        )
    """) == [(0, True)]


def test_no_stay_is_named_by_default(built):
    assert not (built.out / "parquet/observation_scores.parquet").exists()
    assert "mistyped" not in built.output
