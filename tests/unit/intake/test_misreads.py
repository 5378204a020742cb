"""Cells that could pass for something else are read as meant, or stop the build."""

from datetime import datetime

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from support.intake import read_files


def percents(*rows):
    header = "provider_id,measure_id,percent,denominator,period_end\n"
    return header + "".join(f"p{n},SEP_1,{row}\n" for n, row in enumerate(rows))


def test_a_fraction_is_never_read_as_a_percent(tmp_path):
    stops = {
        "all": percents("0.85,2000,", "0.9,2000,"),
        "beside signs": percents("85%,2000,", "0.9,2000,"),
        "too few patients": percents("85,2000,", "0.9,20,"),
        "one quarter": percents("85,2000,2024-03-31", *["0.9,2000,2024-06-30"] * 5),
        "all met": percents("1,2000,", "0,2000,"),
    }
    passes = {
        "rare harm": percents("0.85,2000,", "1.2,2000,", "0,20,"),
        "signs": percents("0.85%,20,", "0,20,"),
    }
    # A measure for each file keeps them from disagreeing.
    forms = stops | passes
    files = {f"provider_measures/{n}.csv": text.replace("SEP_1", n) for n, text in forms.items()}
    files["measures.csv"] = "measure_id,direction\n" + "".join(f"{n},lower\n" for n in forms)
    problems = read_files(tmp_path, files).problems.splitlines()
    assert all("85% or 0.85%" in problem for problem in problems)
    assert {problem.partition(":")[0] for problem in problems} == {
        f"provider_measures/{name}.csv" for name in stops
    }


def test_a_row_that_sums_the_others_is_a_total_only_where_chance_cannot_explain_it(tmp_path):
    def rows(measure, count):
        parts = "".join(f"p{n},{measure},1,5\n" for n in range(count))
        return f"{parts}England,{measure},{count},{5 * count}\n"

    text = "provider_id,measure_id,numerator,denominator\n" + rows("SEP_1", 10) + rows("OP_23", 3)
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.rows(
        "select provider_id, measure_id, _rule from intake.provider_measures where _rule > ''"
    ) == [("England", "SEP_1", "total_row")]


def test_ids_that_an_export_spoiled_never_merge_patients(tmp_path):
    ids = ["NA", "nan", ".", "1.23457E+11", "#REF!", "1e5", "1001.0"]
    text = "case_id,procedure_code,patient_id\n" + "".join(f"c{i},1,{i}\n" for i in ids)
    floats = pa.table(
        {"case_id": [b"d", "é".encode()], "procedure_code": [1.0, 45.1]}
        | {"patient_id": [1234567890123456.0, float("nan")]}
    )
    pq.write_table(floats, buffer := pa.BufferOutputStream())
    files = {"surgical_cases.csv": text, "surgical_cases.parquet": buffer.getvalue().to_pybytes()}
    intake = read_files(tmp_path, files)
    kept = dict(intake.kept("surgical_cases", "case_id, patient_id"))
    assert {case: patient for case, patient in kept.items() if patient} == {
        "c1e5": "1e5",
        "c1001.0": "1001",
        "d": "1234567890123456",
    }
    assert "é" in kept
    assert intake.issues("surgical_cases") == {("blanked", "unreadable"): 2}


def test_the_gate_stops_other_codes_for_yes_and_no_and_rows_in_one_cell(tmp_path):
    def cases(name, no, yes):
        rows = "".join(f"{name}{n},1,{yes if n < 3 else no}\n" for n in range(30))
        return {f"surgical_cases_{name}.csv": f"case_id,procedure_code,mortality\n{rows}"}

    files = cases("spss", 1, 2) | cases("access", 0, -1) | cases("plain", "0.00", "1.00")
    files["procedures.csv"] = "procedure_code,procedure_description\n" + "44140 Colectomy\n" * 11
    failures = read_files(tmp_path, files).failures().splitlines()
    assert [failure.partition(".")[0] for failure in failures] == [
        "procedures",
        "surgical_cases_access",
        "surgical_cases_spss",
    ]


def test_users_levels_and_outcomes_and_a_misspelled_column(tmp_path):
    files = {
        "outcomes.csv": "outcome_id,outcome_name\nicu stay,\n",
        "predictors.csv": "predictor_id,type,levels\nblood,category,A+|A-|B+\n",
        "surgical_cases.csv": "case_id,procedure_code,blood,ICU stay,mortalty,Age (months)\n"
        "a,1,a-,yes,0,9\nb,1,A,no,0,30\nc,1,B +,no,1,40\n",
    }
    intake = read_files(tmp_path, files)
    assert intake.kept("surgical_cases", "case_id, blood, icu_stay") == [
        ("a", "A-", True),
        ("b", None, False),
        ("c", "B+", False),
    ]
    assert '"mortalty" is not used as mortality' in intake.warnings
    assert '"Age (months)" is not used as age' in intake.warnings


def test_percent_signs_outside_a_percent_column(tmp_path):
    files = {
        "provider_scores.csv": "provider_id,measure_id,performance,threshold\n"
        "a,SEP_1,85%,80%\nb,SEP_1,85%,0.8\nc,SEP_1,85%,\n",
        "encounters.csv": "encounter_id,admitted_at\ne,2024-01-01\n",
        "vitals.csv": "encounter_id,observed_at,SpO2,Heart rate (bpm)\ne,2024-01-01 8:00,97%,72\n",
    }
    intake = read_files(tmp_path, files)
    assert intake.kept("provider_scores", "provider_id, performance") == [("a", 85), ("c", 85)]
    assert intake.kept("vitals", "spo2, heart_rate") == [(97, 72)]


def test_short_utf_8_files_are_not_taken_for_windows_1252(tmp_path):
    files = {
        "surgeon_ratings.csv": "scenario_id,rater_id,rating\n"
        "狼舅惊苯狼舅,r1,3\n狼舅惊苯狼舅,r2,5\nCase B,r1,\n",
        "provider_scores.csv": "provider_id,measure_id,performance\na,SEP_1,\u22121.5\n",
    }
    intake = read_files(tmp_path, files)
    assert intake.kept("surgeon_ratings", "distinct scenario_id") == [("狼舅惊苯狼舅",)]
    assert intake.kept("provider_scores", "performance") == [(-1.5,)]


def test_letter_case_never_splits_a_cohort_or_score_and_a_bad_band_is_not_called_a_gap(tmp_path):
    files = {
        "encounters.csv": "encounter_id,admitted_at,ward\na,2024-01-01,ICU\nb,2024-01-01,icu\n",
        "external_scores.csv": "encounter_id,observed_at,score_id,score\n"
        "a,2024-01-01,Vendor,1\nb,2024-01-01,vendor,1\n",
        "score_bands.csv": "score_id,sign,minimum,maximum,points\n"
        "mine,spo2,,91,three\nmine,spo2,92,,0\n",
    }
    problems = read_files(tmp_path, files, ews_cohorts=["ward"]).problems.splitlines()
    assert [problem.partition(".")[0] for problem in problems] == [
        "A cohort of encounters is spelled ward ICU and ward icu",
        "A score in external_scores is spelled Vendor and vendor",
    ]


def test_times_of_day(tmp_path):
    times = {
        "2 Sept 2024 8:30\u202fPM": datetime(2024, 9, 2, 20, 30),
        "2024-09-02 12:30 a.m.": datetime(2024, 9, 2, 0, 30),
        "02SEP2024:08:30:15": datetime(2024, 9, 2, 8, 30, 15),
        "45537,75": datetime(2024, 9, 2, 18),
        "2.9.2024 24:00": datetime(2024, 9, 3),
        "2024-09-02 13:30 AM": None,
        "2024/09/02 24:30": None,
    }
    frame = pd.DataFrame({"encounter_id": list(times), "admitted_at": list(times)})
    intake = read_files(tmp_path, {"encounters.csv": frame.to_csv(index=False, sep=";")})
    read = intake.rows("select admitted_at from intake.encounters order by _line")
    assert [moment for (moment,) in read] == list(times.values())


def test_a_late_decimal_is_kept_and_a_fahrenheit_value_blanked(tmp_path):
    rows = "e,2024-01-01,37\n" * 25_000 + "e,2024-01-02,38.6\ne,2024-01-03,98.6\n"
    files = {
        "encounters.csv": "encounter_id,admitted_at\ne,2024-01-01\n",
        "vitals.csv": "encounter_id,observed_at,temperature_c\n" + rows,
    }
    intake = read_files(tmp_path, files)
    assert intake.kept("vitals", "temperature_c") == [(37,), (38.6,), (None,)]
    assert intake.issues("vitals")["blanked", "out_of_range"] == 1


def test_a_discharge_with_no_time_of_day_never_drops_a_death_on_that_day(tmp_path):
    stays = "".join(f"e{n},2024-01-01 09:00,2024-07-0{n}\n" for n in range(1, 6))
    files = {
        "encounters.csv": "encounter_id,admitted_at,discharged_at\n" + stays,
        "deterioration_events.csv": "encounter_id,event_at\ne1,2024-07-01 14:00\n",
    }
    problems = read_files(tmp_path, files, time_zone="Europe/London").problems
    assert problems.startswith("Every discharged_at is at midnight")
    files["mapping.yml"] = (
        "encounters:\n  files: encounters.csv\n  columns:\n    " + problems.split("`")[1]
    )
    assert len(read_files(tmp_path, files).kept("deterioration_events")) == 1


def test_an_outcome_that_is_never_no_stops_the_build(tmp_path):
    def problems(**nos):
        rows = "".join(
            f"{hospital}{n},1,{hospital},{'Y' if n < 3 else no},{'Y' * (n < 3)}\n"
            for hospital, no in nos.items()
            for n in range(20)
        )
        text = f"case_id,procedure_code,provider_id,mortality,smoker\n{rows}"
        return read_files(tmp_path, {"surgical_cases.csv": text}).problems

    assert problems(North="N", South="N") == ""
    assert problems(North="N", South="").startswith(
        "mortality is yes or blank, and never no, at South."
    )
