"""Every row is kept, skipped or rejected for a stated reason."""

import pytest

from support.intake import read_files

HEADER = "provider_id,measure_id,numerator,denominator\n"


def measures(*rows):
    return HEADER + "".join(f"{row}\n" for row in rows)


@pytest.mark.parametrize(
    ("row", "action", "rule"),
    [
        ("b,SEP_1,7.5,10", "rejected", "not_a_whole_number"),
        ("b,SEP_1,12,10", "rejected", "numerator_over_denominator"),
        ("b,SEP_1,-1,10", "rejected", "out_of_range"),
        ("b,SEP_1,1,1e30", "rejected", "out_of_range"),
        ("b,SEP_1,inf,10", "rejected", "unreadable"),
        (",SEP_1,1,10", "rejected", "missing_value"),
        ("b,,1,10", "rejected", "missing_value"),
        ("b,SEP_1,0,0", "skipped", "zero_denominator"),
        ("b,SEP_1,Not Available,10", "skipped", "not_available"),
        ("b,OP_18b,350,10", "skipped", "not_a_proportion"),
        ("b,EDV,high,", "skipped", "not_a_proportion"),
        ("b,mystery,1,10", "skipped", "unknown_direction"),
        ("a,SEP_1,1.0,10", "skipped", "exact_duplicate"),
        ("TOTAL,SEP_1,1,10", "skipped", "total_row"),
    ],
)
def test_a_row_is_set_aside_and_counted(tmp_path, row, action, rule):
    intake = read_files(tmp_path, {"provider_measures.csv": measures("a,SEP_1,1,10", row)})
    assert intake.kept("provider_measures", "provider_id, numerator") == [("a", 1)]
    assert intake.issues("provider_measures") == {(action, rule): 1}
    counts = "select read_count, kept_count, skipped_count, rejected_count from intake.file_counts"
    assert intake.rows(counts) == [(2, 1, action == "skipped", action == "rejected")]


def test_conflicting_rows_are_never_chosen_between(tmp_path):
    text = measures("a,SEP_1,1,10", "a,sep-1,2,10", "a,SEP_1,1,10", "b,SEP_1,3,10")
    intake = read_files(tmp_path, {"provider_measures.csv": text})
    assert intake.kept("provider_measures", "provider_id") == [("b",)]
    assert intake.issues("provider_measures") == {("rejected", "conflicting_duplicate"): 3}


RELEASES = {
    "provider_measures/april.csv": measures("a,SEP_1,2,10", "b,SEP_1,5,10", "c,SEP_1,,"),
    "provider_measures/january.csv": measures(
        "a,SEP_1,1,10", "b,SEP_1,5,10", "c,SEP_1,7,10", "d,SEP_1,9,10"
    ),
}


def test_releases_that_disagree_stop_with_the_setting_to_add(tmp_path):
    problems = read_files(tmp_path, RELEASES).problems
    assert "for 1 of the same" in problems
    assert 'file_precedence: ["provider_measures/april.csv", "provider_measures/jan' in problems


def test_the_later_glob_wins_even_where_it_withdraws_a_value(tmp_path):
    intake = read_files(tmp_path, RELEASES, file_precedence=["*/jan*", "*/apr*"])
    assert intake.kept("provider_measures", "provider_id, numerator") == [
        ("a", 2),
        ("b", 5),
        ("d", 9),
    ]
    assert intake.issues("provider_measures")["skipped", "superseded"] == 3


def test_a_lookup_takes_the_last_file_by_name(tmp_path):
    files = {
        "providers_2023.csv": "provider_id,provider_name,Bed Count\na,Old,10\nb,Only,\n",
        "providers_2024.csv": "provider_id,provider_name,Bed Count\na,New,20\n",
    }
    assert read_files(tmp_path, files).kept("providers") == [
        ("a", "New", {"bed_count": "20"}),
        ("b", "Only", {}),
    ]


def test_an_unknown_direction_warns_with_the_line_to_add(tmp_path):
    intake = read_files(tmp_path, {"provider_measures.csv": measures("a,SEP_1,1,2", "a,falls,1,2")})
    assert not intake.problems
    assert "measure_id,direction\nfalls,higher or lower" in intake.warnings


def test_unknown_directions_alone_stop_the_build(tmp_path):
    intake = read_files(tmp_path, {"provider_measures.csv": measures("a,falls,1,2")})
    assert "falls,higher or lower" in intake.problems


def test_a_seed_file_adds_and_replaces_rows(tmp_path):
    files = {
        "provider_measures.csv": measures("a,SEP_1,1,2", "a,FALLS,1,2"),
        "Measures.csv": "Measure ID;Direction\nfalls;Lower\nsep-1;lower\n",
    }
    intake = read_files(tmp_path, files)
    directions = dict(intake.kept("measures", "measure_id, direction"))
    assert (directions["falls"], directions["sep-1"], directions["OP_22"]) == ("lower",) * 3
    assert "SEP_1" not in directions
    assert intake.kept("provider_measures", "measure_id") == [("falls",), ("sep-1",)]


def test_every_shipped_seed_row_is_valid(tmp_path):
    intake = read_files(tmp_path, {"provider_measures.csv": HEADER})
    seeds = intake.rows("select feed from intake.files where is_shipped")
    assert seeds
    for (seed,) in seeds:
        assert (
            intake.rows(f"select _line, _rule from intake.{seed} where _action is not null") == []
        )
