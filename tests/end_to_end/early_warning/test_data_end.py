"""A stated end of the extract."""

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
