"""Columns under their everyday names, and headers that are not used."""

import pytest

from carebench.intake.aliases import declared_aliases
from support.intake import read_files


def read_vitals(tmp_path, header, *rows):
    lines = [f"e,2024-01-01 8:{minute:02},{row}\n" for minute, row in enumerate(rows)]
    files = {
        "encounters.csv": "encounter_id,admitted_at\ne,2024-01-01\n",
        "vitals.csv": f"encounter_id,observed_at,{header}\n{''.join(lines)}",
    }
    return read_files(tmp_path, files)


def test_vitals_under_everyday_names_are_read_and_said_to_be(tmp_path):
    intake = read_vitals(
        tmp_path, "spo2,Pulse (bpm),resp_rate,SBP,temp,avpu", "97,140,30,80,39.5,V"
    )
    columns = "heart_rate, respiratory_rate, systolic_bp, temperature_c, consciousness"
    assert intake.kept("vitals", columns) == [(140, 30, 80, 39.5, "voice")]
    assert 'vitals.csv: read "Pulse (bpm)" as heart_rate, "resp_rate" as' in intake.warnings
    assert "not used" not in intake.warnings


def test_values_settle_a_temperatures_unit(tmp_path):
    intake = read_vitals(tmp_path, "Temperature", "98.6", "0", "N/A")
    assert intake.kept("vitals", "max(temperature_c), max(temperature_f)") == [(None, 98.6)]


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("temp", ["37", "98.6"], '"temp" has no unit'),
        ("temp", ["310"], '"temp" has no unit'),
        ("hr,pulse", ["8,70"], 'both "hr" and "pulse" could be heart_rate'),
    ],
)
def test_an_ambiguous_name_stops(tmp_path, header, rows, message):
    assert message in read_vitals(tmp_path, header, *rows).problems


def test_a_columns_own_name_wins_and_the_rest_are_named_unless_like_data(tmp_path):
    intake = read_vitals(tmp_path, "heart_rate,hr,pulse,BP,MRN40417", "70,8,71,120/80,x")
    assert intake.kept("vitals", "heart_rate") == [(70,)]
    assert 'columns not used: "hr", "pulse", "BP" and 1 more.' in intake.warnings


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({}, ("H", 3, "female", True)),
        ({"outcomes.csv": "outcome_id\ndeath\n"}, ("H", 3, "female", None)),
        (
            {
                "mapping.yml": "surgical_cases: {files: '*.csv', "
                "columns: {asa_class: 'null', patient_id: hospital}}"
            },
            (None, None, "female", True),
        ),
    ],
)
def test_seeds_and_mappings_come_before_everyday_names(tmp_path, config, expected):
    cases = "case_id,CPT,hospital,ASA,gender,death\na,1,H,3,F,1\n"
    intake = read_files(tmp_path, {"surgical_cases.csv": cases} | config)
    assert intake.kept("surgical_cases", "provider_id, asa_class, sex, mortality") == [expected]


def test_files_with_one_header_share_a_warning(tmp_path):
    files = {f"surgical_cases_{n}.csv": f"case_id,procedure_code,asa\n{n},1,3\n" for n in "abc"}
    warnings = read_files(tmp_path, files).warnings
    assert warnings == 'surgical_cases_a.csv and 2 more: read "asa" as asa_class.'


def test_every_alias_is_of_a_declared_column(tmp_path):
    intake = read_vitals(tmp_path, "spo2", "97")
    columns = intake.rows("select column_name from duckdb_columns() where schema_name = 'feeds'")
    assert declared_aliases().keys() <= {name for (name,) in columns}
