"""What stops pooling and peer groups, and the rules of supplied scores."""

import pytest

from support.intake import read_files

HEADER = "provider_id,measure_id,numerator,denominator,period_start,period_end\n"
JANUARY = "A,SEP_1,1,9,2025-01-01,2025-01-31\n"


@pytest.mark.parametrize(
    "period", ["2025-01-01,2025-03-31", "2025-01-31,2025-02-28", "2024-02-01,2025-01-31"]
)
def test_pooling_refuses_overlapping_periods(tmp_path, period):
    files = {"provider_measures.csv": f"{HEADER}{JANUARY}A,SEP_1,2,9,{period}\n"}
    problems = read_files(tmp_path, files, pool_periods="year").problems
    assert "would count patients twice: 1 provider(s) have periods of SEP_1" in problems
    assert f"{period.replace(',', ' to ')} in provider_measures.csv" in problems


def test_overlaps_matter_only_when_pooling_and_within_a_provider_and_measure(tmp_path):
    quarter = "2,9,2025-01-01,2025-03-31\n"
    files = {"provider_measures.csv": f"{HEADER}{JANUARY}A,SEP_1,{quarter}"}
    assert not read_files(tmp_path, files).problems
    others = f"B,SEP_1,{quarter}A,OP_23,{quarter}{JANUARY}A,OP_29,1,9,,\n"
    intake = read_files(
        tmp_path, {"provider_measures.csv": HEADER + JANUARY + others}, pool_periods="quarter"
    )
    assert not intake.problems
    assert "leaves 1 row(s)" in intake.warnings


def test_an_unknown_peer_group_stops_the_build_and_names_the_choices(tmp_path):
    files = {"provider_measures.csv": HEADER + JANUARY}
    assert "Add a providers file" in read_files(tmp_path, files, peer_groups=["state"]).problems
    files["providers.csv"] = "provider_id,State,Hospital Type\nA,AL,Acute\n"
    problems = read_files(tmp_path, files, peer_groups=["State", "region"]).problems
    assert problems == (
        "peer_groups names region, but no provider has a value for it. Use: hospital_type, state."
    )


def test_scores_that_cannot_be_trusted_earn_nothing(tmp_path):
    scores = """
        provider_id,measure_id,performance,baseline,threshold,benchmark
        kept,hai 1,0.5,,0.6,0
        backwards,MORT_30_AMI,12.1,12.5,13.1,11.2
        garbled,HAI-1,0.5,0.4x,0.6,0
        blank,HAI-1,Not Available,0.4,0.6,0
        unknown,ours,1,,0,2
    """
    intake = read_files(tmp_path, {"provider_scores.csv": scores})
    assert intake.kept("provider_scores", "provider_id, measure_id") == [("kept", "HAI-1")]
    assert intake.issues("provider_scores") == {
        ("rejected", "threshold_better_than_benchmark"): 1,
        ("rejected", "unreadable"): 1,
        ("skipped", "not_available"): 1,
        ("skipped", "unknown_direction"): 1,
    }
    assert "ours,higher or lower" in intake.warnings
