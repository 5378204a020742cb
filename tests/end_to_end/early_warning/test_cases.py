"""Small cases with known answers. Each is a cohort of one build."""

from datetime import datetime

import numpy as np
import pytest
from scipy.stats import binomtest

from support.builds import build
from support.early_warning import CHARTS, HOUR, LEVELS, VALID, Stay, feeds, points
from support.files import write_files

START = datetime(2024, 6, 1)
COPIES = 11
"""Each case is repeated to reach the default `min_cell_size`."""
REPLICATE_COUNT = 200


def stay(name, hours, *, event=False, ward=None, vitals=(), scores=()):
    end = START + hours * HOUR
    return Stay(
        name,
        START,
        end + 5 * HOUR * event,
        ward,
        [(end, "arrest")] * event,
        [(START + hour * HOUR, row) for hour, row in vitals],
        [(START + hour * HOUR, score_id, value) for hour, score_id, value in scores],
    )


def cohort(ward, count, hours, *, tag="", **details):
    return [stay(f"{ward}{tag}-{n}", hours, ward=ward, **details) for n in range(count)]


def every_reading():
    """Every value of every sign that a chart can show, and so every band's edge."""
    for sign, (lowest, highest) in VALID.items():
        units = 10 if sign == "temperature_c" else 1
        yield from ({sign: n / units} for n in range(lowest * units, highest * units + 1))
    for scale, on_oxygen in [(1, True), (2, True), (2, False)]:
        yield from (
            {"spo2": n, "spo2_scale": scale, "on_oxygen": on_oxygen} for n in range(80, 101)
        )
    yield from ({"consciousness": level} for level in LEVELS)


TEMPERATURES = [
    ({"temperature_c": 38.04}, 0),
    ({"temperature_c": 38.05}, 1),
    ({"temperature_c": float(np.float32(38.05))}, 1),
    ({"temperature_c": 38.5}, 1),
    ({"temperature_c": 98.6, "heart_rate": 70}, None),
    ({"temperature_f": 95.0}, 3),
    ({"temperature_f": 100.400001525879}, 0),
    ({"temperature_f": 100.5}, 1),
    ({"temperature_f": 102.2}, 1),
]


def paper_days():
    """Stays of one day with one score, at the paper's sensitivities and specificities."""
    for event, groups in [
        (True, {4: 70, 3: 15, 2: 14, 1: 1}),
        (False, {4: 70, 3: 225, 1: 1805}),
    ]:
        for value, count in groups.items():
            scores = [(0, "figure_2", value)]
            yield from cohort("figure_2", count, 24, tag=(event, value), event=event, scores=scores)
    for event, groups in [(True, {3: 99, 1: 1}), (False, {3: 1, 2: 3, 1: 96})]:
        for value, count in groups.items():
            scores = [(0, "figure_1", value)]
            yield from cohort("figure_1", count, 24, tag=(event, value), event=event, scores=scores)


def replicates():
    """Like cohorts in which a stay's scores mostly agree, as a real patient's do."""
    random = np.random.default_rng(1)
    for number in range(REPLICATE_COUNT * 100):
        event, rounds = random.random() < 0.3, random.integers(1, 10)
        is_high = random.normal(random.normal(event, 1), 0.4, rounds) > 0.7
        scores = [(6 * n, "clustered", int(value)) for n, value in enumerate(is_high)]
        ward = f"replicate_{number % REPLICATE_COUNT}"
        yield stay(f"r{number}", 6 * int(rounds), event=event, ward=ward, scores=scores)


def cases():
    for number, row in enumerate(every_reading()):
        yield stay(f"edge-{number}", 1, vitals=[(0, row)])
    for number, (row, _) in enumerate(TEMPERATURES):
        yield stay(f"temperature-{number}", 1, vitals=[(0, row)])
    carried = [(0, {"heart_rate": 140}), (8, {"spo2": 99}), (8.5, {"spo2": 99})]
    yield stay("carried", 9, vitals=carried)
    yield from cohort("hourly", COPIES, 12, event=True, scores=[(h, "x", 5) for h in range(12)])
    late = [(0, "x", 9), (0.5, "x", 7), (24.5, "x", 9), (26, "x", 9)]
    yield from cohort("late", COPIES, 24.5, event=True, scores=late)
    yield from cohort("backwards", COPIES, 30, event=True, scores=[(0, "x", 9), (20, "x", 1)])
    yield from cohort("ten", 10, 12, event=True, scores=[(0, "x", 5)])
    yield from cohort("three_events", 3, 12, tag="e", event=True, scores=[(0, "x", 5)])
    yield from cohort("three_events", 20, 12, scores=[(0, "x", 5)])
    yield from cohort("quiet", COPIES, 12, scores=[(0, "x", 5)])
    for number in range(COPIES):
        # London's clocks went back that night, so this local day lasted 25 hours.
        noon, next_noon = datetime(2024, 10, 26, 12), datetime(2024, 10, 27, 12)
        scores = [(noon, "x", 9), ("2024-10-26T14:00:00+02:00", "x", 7)]
        events = [(next_noon, "arrest")]
        yield Stay(f"clock-{number}", noon, next_noon, "clock", events, external=scores)
    yield from paper_days()
    yield from replicates()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    return build(
        folder / "out",
        write_files(folder / "data", feeds(list(cases()))),
        ews_cohorts=["ward"],
        ews_snooze_hours=[0, 12],
        ews_prevalences=[0.02],
        time_zone="Europe/London",
        publish_patient_level=True,
    )


def one(built, mart, ward, **key):
    key = {"cohort": f"ward={ward}", "score_id": "x"} | key
    where = " and ".join(f"{name} = {value!r}" for name, value in key.items())
    with built.connect() as connection:
        [row] = connection.sql(f"from {mart} where {where}").to_arrow_table().to_pylist()
    return row


def counts(built, ward, cutoff, unit="observation"):
    row = one(built, "ews_cutoffs", ward, cutoff=cutoff, unit=unit)
    names = ("true_positives", "false_positives", "false_negatives", "true_negatives")
    return [row[name] / COPIES for name in names]


@pytest.mark.parametrize("score_id", CHARTS)
def test_every_value_gets_the_charts_points(built, score_id):
    rows = built.frame(f"from observation_scores where score_id = '{score_id}'")
    rows = rows.set_index("encounter_id")
    parts = rows.filter(like="_points").rename(columns=lambda name: name.removesuffix("_points"))
    for number, signs in enumerate(every_reading()):
        if "consciousness" in signs:
            signs["consciousness"] = LEVELS.index(signs["consciousness"])
        expected, row = points(score_id, signs), rows.loc[f"edge-{number}"]
        assert parts.loc[row.name].dropna().to_dict() == expected, signs
        assert row.score == sum(expected.values())
        assert row.is_triggered == (score_id.startswith("news") and 3 in expected.values())


def test_temperatures_are_converted_and_rounded_half_up(built):
    assert built.rows("""
        select temperature_c_points from observation_scores
        where score_id = 'news2' and encounter_id like 'temperature-%' order by encounter_id
    """) == [(expected,) for _, expected in TEMPERATURES]
    blanked = "select column_name, row_count from data_issues where action = 'blanked'"
    assert built.rows(blanked) == [("temperature_c", 1)]


def test_a_blank_sign_is_carried_for_8_hours_and_then_unknown(built):
    assert built.rows("""
        select heart_rate_points, score, is_complete from observation_scores
        where score_id = 'news2' and encounter_id = 'carried' order by observed_at
    """) == [(3, 3, False), (3, 3, False), (None, 0, False)]


def test_a_score_at_the_cutoff_is_positive(built):
    assert counts(built, "hourly", 5) == [12, 0, 0, 0]
    assert counts(built, "hourly", 6) == [0, 0, 12, 0]


def test_twelve_positive_hours_are_one_alert_and_one_event(built):
    row = one(built, "ews_alerts", "hourly", cutoff=5, snooze_hours=12)
    assert (row["alert_count"], row["detected_event_count"]) == (COPIES, COPIES)
    assert (row["nne"], row["median_lead_hours"]) == (1, 12)
    assert one(built, "ews_alerts", "hourly", cutoff=5, snooze_hours=0)["nne"] == 12


def test_a_cutoff_with_no_alerts_has_no_ppv(built):
    row = one(built, "ews_alerts", "hourly", cutoff=6, snooze_hours=0)
    assert (row["sensitivity"], row["ppv"], row["nne"]) == (0, None, None)
    assert row["status"] == "no_alerts"


@pytest.mark.parametrize("ward", ["late", "clock"])
def test_only_a_score_within_24_elapsed_hours_before_the_event_is_due(built, ward):
    assert counts(built, ward, 7) == [1, 1, 0, 0]
    assert counts(built, ward, 9) == [0, 1, 1, 0]
    assert counts(built, ward, 9, "encounter") == [0, 0, 1, 0]


def test_a_score_that_ranks_backwards_is_not_flipped(built):
    assert one(built, "ews_scores", "backwards")["auroc"] == 0


def test_small_groups_are_withheld(built):
    for mart, key in [
        ("ews_scores", {}),
        ("ews_cutoffs", {"cutoff": 5, "unit": "encounter"}),
        ("ews_alerts", {"cutoff": 5, "snooze_hours": 0}),
        ("ews_prevalences", {"cutoff": 5, "snooze_hours": 0, "prevalence": 0.02}),
    ]:
        shown = {k for k, v in one(built, mart, "ten", **key).items() if v is not None}
        assert shown <= {*key, "score_id", "horizon_hours", "cohort", "score_type", "status"}
    row = one(built, "ews_alerts", "three_events", cutoff=5, snooze_hours=0)
    assert (row["alert_count"], row["status"]) == (23, "small_outcome_group")
    assert {row["event_count"], row["true_alert_count"], row["sensitivity"], row["ppv"]} == {None}
    row = one(built, "ews_alerts", "quiet", cutoff=5, snooze_hours=0)
    assert (row["event_count"], row["ppv"], row["status"]) == (0, 0, "no_events")


@pytest.mark.parametrize(
    ("figure", "cutoff", "expected"),
    [
        ("figure_1", 3, {"sensitivity": 0.99, "ppv": 0.669}),
        ("figure_1", 2, {"sensitivity": 0.99, "ppv": 0.336}),
        ("figure_2", 3, {"sensitivity": 0.85, "ppv": 0.11, "nne": 9.1, "rate": 15.5}),
        ("figure_2", 4, {"sensitivity": 0.70, "ppv": 0.30, "nne": 3.33, "rate": 4.67}),
    ],
)
def test_the_papers_figures_at_a_prevalence_of_2_percent(built, figure, cutoff, expected):
    row = one(built, "ews_prevalences", figure, score_id=figure, cutoff=cutoff, snooze_hours=0)
    row["rate"] = row["alerts_per_100_patient_days"]
    # The figures have three digits.
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=0.003)


def test_rates_from_a_known_table(built):
    row = one(built, "ews_cutoffs", "figure_1", score_id="figure_1", cutoff=2, unit="observation")
    # With one observation a stay, there is no clustering and the interval is Wilson's.
    interval = binomtest(99, 103).proportion_ci(method="wilson")
    expected = {
        "prevalence": 0.5,
        "specificity": 0.96,
        "npv": 96 / 97,
        "nne": 103 / 99,
        "positive_likelihood_ratio": 0.99 / 0.04,
        "negative_likelihood_ratio": 0.01 / 0.96,
        "ppv_lower": interval.low,
        "ppv_upper": interval.high,
    }
    assert {name: row[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("rows", "figure"),
    [
        ("ews_cutoffs where unit = 'observation'", "sensitivity"),
        ("ews_cutoffs where unit = 'observation'", "ppv"),
        ("ews_alerts where snooze_hours = 0", "alerts_per_100_patient_days"),
        ("ews_alerts where snooze_hours = 12", "ppv"),
        ("ews_alerts where snooze_hours = 12", "sensitivity"),
    ],
)
def test_intervals_cover_the_truth_though_stays_repeat(built, rows, figure):
    frame = built.frame(
        f"from {rows} and score_id = 'clustered' and cutoff = 1 and cohort like 'ward=replicate%'"
    )
    truth = frame[figure].mean()
    covers = (frame[f"{figure}_lower"] <= truth) & (truth <= frame[f"{figure}_upper"])
    assert len(frame) == REPLICATE_COUNT
    # 95%, within three standard errors of 1.5%.
    assert 0.905 <= covers.mean() <= 0.995
