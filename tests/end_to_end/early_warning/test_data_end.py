"""Where time at risk ends: at a stated end of the extract, and short of a mistyped year."""

import pandas as pd

import carebench
from support.builds import build
from support.files import write_files

FILES = {
    "encounters.csv": """
        encounter_id,admitted_at,discharged_at
        before,2024-01-01,2024-01-03
        across,2024-01-07,2024-01-12
    """,
    "deterioration_events.csv": "encounter_id,event_at\nacross,2024-01-09 12:00\n",
    "external_scores.csv": """
        encounter_id,observed_at,score_id,score
        before,2024-01-02,x,1
        across,2024-01-09 00:00,x,1
        across,2024-01-09 00:01,x,1
    """,
}


def test_stays_are_cut_a_horizon_before_it_and_later_events_only_make_scores_due(tmp_path):
    data = write_files(tmp_path / "data", FILES)
    settings = "{ews_data_end: 2024-01-10, min_cell_size: 0}"
    built = build(tmp_path / "out", data, "--select", "+ews_alerts", "--vars", settings)
    assert built.rows(
        "select distinct alert_count, true_alert_count, event_count, patient_days from ews_alerts",
        work=True,
    ) == [(2, 1, 0, 4)]


def test_a_mistyped_year_adds_no_patient_days():
    stays = pd.DataFrame(
        [
            ("right", "2024-01-01", "2024-01-05"),
            ("late_discharge", "2024-01-01", "2025-01-05"),
            ("early_admission", "2014-01-01", "2024-01-05"),
            ("never_seen", "2024-01-01", "2034-01-05"),
            ("truly_long", "2023-01-04", "2024-01-05"),
        ],
        columns=["encounter_id", "admitted_at", "discharged_at"],
    )
    seen = stays.encounter_id.drop(3)
    times = [(stay, day) for stay in seen for day in ("2024-01-02", "2024-01-04")]
    times.append(("truly_long", "2023-01-06"))
    scores = pd.DataFrame(times, columns=["encounter_id", "observed_at"])
    events = pd.DataFrame({"encounter_id": ["right"], "event_at": ["2024-01-05"]})
    marts = carebench.early_warning(
        stays, None, events, external_scores=scores.assign(score_id="x", score=1), min_cell_size=0
    )
    assert marts.ews_scores.patient_days.tolist() == [4 + 3 + 3 + 0 + 366]
    assert marts.ews_adjustments[["reason", "row_count"]].to_numpy().tolist() == [
        ["silent_for_300_days_at_an_end", 3]
    ]
