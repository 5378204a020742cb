"""Inputs that would lose a publication, a period or a shipped definition."""

import pytest

from support.intake import read_files

HEADER = "provider_id,measure_id,numerator,denominator\n"
PROVIDERS = {"providers.csv": "provider_id\na\n"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"provider_measures.csv": HEADER}, "no file has a row under its header"),
        ({"providers.csv": "provider_id,provider_name\n"}, "no file has a row under its header"),
        ({"provider_measures.csv": HEADER + "a,SEP_1,,40\n"}, "1 skipped: not available"),
        ({"provider_measures.csv": HEADER + "a,SEP_1,,40\n"} | PROVIDERS, "every row was skipped"),
    ],
)
def test_a_build_with_no_kept_row_stops(tmp_path, files, cause):
    assert cause in read_files(tmp_path, files).failures()


def test_a_lookup_alone_can_be_built(tmp_path):
    assert not read_files(tmp_path, PROVIDERS).failures()


def test_one_empty_feed_among_others_is_a_warning(tmp_path):
    files = {
        "provider_measures.csv": HEADER + "a,SEP_1,1,40\n",
        "surgical_cases.csv": "case_id,procedure_code\n",
    }
    intake = read_files(tmp_path, files)
    assert intake.warnings == "surgical_cases was given, but has no row that was kept."
    assert not intake.failures()


@pytest.mark.parametrize("day", ["", "2024-03-31"])
def test_files_that_disagree_are_asked_for_periods_if_they_have_none(tmp_path, day):
    files = {
        f"provider_measures_q{n}.csv": f"period_end,{HEADER}{day},a,SEP_1,{n},40\n" for n in (1, 2)
    }
    advice, precedence, _ = read_files(tmp_path, files).problems.partition("file_precedence")
    assert precedence
    assert ("give each its period_start and period_end" in advice) == (not day)


@pytest.mark.parametrize(
    ("measures", "expected"),
    [
        ("measure_id,direction,measure_name\nop-21,higher,Mine\n", ("higher", "minutes", True)),
        ("measure_id,direction,unit\nOP_21,lower,\n", ("lower", "proportion", False)),
    ],
)
def test_a_measure_keeps_shipped_values_in_columns_that_the_file_lacks(
    tmp_path, measures, expected
):
    intake = read_files(tmp_path, {"measures.csv": measures} | PROVIDERS)
    assert intake.rows(
        "select direction, unit, measure_name = 'Mine' from feeds.measures "
        "where measure_id ilike 'op_21'"
    ) == [expected]
