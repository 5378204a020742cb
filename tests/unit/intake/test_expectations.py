"""The gate fails when it should, and never passes a check that did not run."""

from carebench.intake.expectations import Check, run_checks
from support.intake import read_files


def with_bad_rows(count):
    rows = [f"p{n},SEP_1,{11 if n < count else 5},10\n" for n in range(100)]
    return {
        "provider_measures.csv": "provider_id,measure_id,numerator,denominator\n" + "".join(rows)
    }


def test_rejected_rows_stop_the_build_only_past_the_limit(tmp_path):
    assert read_files(tmp_path, with_bad_rows(1)).failures() == ""
    failures = read_files(tmp_path, with_bad_rows(2)).failures()
    assert "2 of 100 provider_measures rows were rejected" in failures
    assert "provider_measures.csv: 2 rejected: numerator over denominator" in failures
    assert read_files(tmp_path, with_bad_rows(2), max_rejected_rate=0.02).failures() == ""


def test_one_bad_seed_row_stops_the_build(tmp_path):
    files = with_bad_rows(0) | {"measures.csv": "measure_id,direction\nSEP_1,sideways\n"}
    assert "a seed may have none" in read_files(tmp_path, files, max_rejected_rate=1).failures()


def test_a_value_that_cannot_be_taken_is_blanked_until_most_are(tmp_path):
    def read(beds):
        rows = "".join(f"p{n},{count}\n" for n, count in enumerate(beds))
        mapping = "providers: {files: p.csv, columns: {provider_id: id, beds: beds::int}}"
        return read_files(tmp_path, {"p.csv": "id,beds\n" + rows, "mapping.yml": mapping})

    few = read(["10", "20", "many"])
    assert few.kept("providers", "attributes['beds']") == [("10",), ("20",), (None,)]
    assert few.issues("providers") == {("blanked", "mapping_failed"): 1}
    assert few.failures() == ""
    assert "2 of 3 values in beds are unreadable" in read(["10", "some", "many"]).failures()


def test_kept_rows_that_break_the_declaration_are_caught(tmp_path):
    intake = read_files(tmp_path, with_bad_rows(0))
    intake.connection.execute(
        "update intake.provider_measures set numerator = -1, provider_id = null where _line = 50"
    )
    assert intake.failures().splitlines() == [
        "provider_measures.provider_id has blank values.",
        "provider_measures.numerator has values out of range.",
    ]


def test_a_check_that_crashes_has_not_passed():
    between = "ExpectColumnValuesToBeBetween", {"min_value": 0, "max_value": 9}
    failures = run_checks(
        [Check("words", ["a", "b"], *between, "bad words"), Check("numbers", [1], *between, "bad")]
    )
    assert "The check on words failed to run" in failures[0]
    assert failures[1] is None
