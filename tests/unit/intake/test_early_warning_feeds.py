"""The rules of the early warning feeds and seeds."""

import pytest

from support.intake import read_files

STAYS = {
    "encounters.csv": "encounter_id,admitted_at,discharged_at,Ward\na,2024-01-01,2024-01-03,x\n"
}
VITALS = {"vitals.csv": "encounter_id,observed_at,heart_rate\na,2024-01-02,80\n"}
BANDS = "score_id,sign,minimum,maximum,level,points,spo2_scale\n"


def test_rows_of_unknown_stays_are_rejected_and_events_outside_a_stay_skipped(tmp_path):
    events = "encounter_id,event_at\na,2024-01-03\na,2024-01-03 00:01\nb,2024-01-02\n"
    intake = read_files(tmp_path, STAYS | {"deterioration_events.csv": events})
    assert intake.issues("deterioration_events") == {
        ("skipped", "outside_the_stay"): 1,
        ("rejected", "unknown_encounter"): 1,
    }


def test_placeholder_and_mistyped_years(tmp_path):
    stays = (
        "encounter_id,admitted_at,discharged_at\na,2024-01-01,9999-12-31\nb,2024-01-01,2042-01-02"
    )
    stays += "\nc,1900-01-01,\nd,2024-01-01,2999-12-31"
    intake = read_files(tmp_path, {"encounters.csv": stays})
    assert intake.kept("encounters", "encounter_id, year(discharged_at)") == [
        ("a", None),
        ("b", 2042),
    ]
    assert intake.issues("encounters") == {("rejected", "placeholder_date"): 2}


def test_a_users_bands_replace_the_whole_shipped_score(tmp_path):
    own = {"score_bands.csv": BANDS + "MEWS,heart_rate,,99,,0,\nMEWS,heart_rate,100,,,1,\n"}
    kept = read_files(tmp_path, STAYS | own).kept("score_bands", "score_id, sign")
    assert [row for row in kept if row[0] == "mews"] == [("mews", "heart_rate")] * 2
    assert ("news2", "spo2") in kept


@pytest.mark.parametrize(
    ("bands", "message"),
    [
        ("s,heart_rate,,99,,0,\ns,heart_rate,101,,,1,", "s has no band for heart_rate 100."),
        ("s,temperature_c,,38,,0,\ns,temperature_c,38,,,1,", "s has 2 bands for temperature_c 38."),
        ("s,temperature_c,,38,,0,\ns,temperature_c,39,,,1,", "no band for temperature_c 38.1."),
        ("s,on_oxygen,,,yes,2,", "s has no band for on_oxygen no."),
        ("s,spo2,,,,0,1", "no band for spo2 20 on SpO2 scale 2"),
        ("news_or_trigger,spo2,,,,0,", "news_or_trigger is the name of another score"),
    ],
)
def test_gaps_overlaps_and_taken_names_in_bands_stop_the_build(tmp_path, bands, message):
    assert message in read_files(tmp_path, STAYS | {"score_bands.csv": BANDS + bands}).problems


def test_an_unknown_cohort_stops_the_build(tmp_path):
    problems = read_files(tmp_path, STAYS, ews_cohorts=["unit"]).problems
    assert "ews_cohorts names unit, but no encounter has a value for it. Use: ward." in problems


def test_an_event_type_that_never_occurs_is_warned_of(tmp_path):
    events = {"deterioration_events.csv": "encounter_id,event_at,event_type\na,2024-01-02,Death\n"}
    warnings = read_files(tmp_path, STAYS | events, ews_event_types=["DEATH", "arest"]).warnings
    assert warnings == "ews_event_types names arest, but no deterioration event has that type."


def test_an_external_score_cannot_take_a_computed_scores_name(tmp_path):
    scores = {
        "external_scores.csv": "encounter_id,observed_at,score_id,score\na,2024-01-02,news2,3"
    }
    assert not read_files(tmp_path, STAYS | scores).problems
    assert "a score called news2" in read_files(tmp_path, STAYS | VITALS | scores).problems
