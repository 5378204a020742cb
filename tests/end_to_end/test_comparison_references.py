"""CMS's own files: its published points, and its measures benchmarked within each state."""

import pandas as pd
import pytest

from support.memory import in_memory
from support.reference import shared

POINTS = {
    "Achievement Points": "achievement_points",
    "Improvement Points": "improvement_points",
    "Measure Score": "measure_points",
}


@pytest.fixture(scope="module")
def cms(tmp_path_factory):
    data = tmp_path_factory.mktemp("cms") / "data"
    data.mkdir()
    for name in ("cms-vbp-2024", "cms-2025-12"):
        (data / name).symlink_to(shared(f"data/{name}"))
    with in_memory(data, peer_groups=["state"]) as built:
        yield built


@pytest.mark.parametrize(("header", "column"), POINTS.items())
def test_points_equal_cms_for_every_hospital(cms, header, column):
    published = {}
    for path in shared("data/cms-vbp-2024").glob("*.csv"):
        table = pd.read_csv(path, dtype=str).set_index("Facility ID")
        for name in table.filter(like=" Performance Rate"):
            measure = name.split()[0]
            points = table[f"{measure} {header}"].str.extract(r"(\d+) out of")[0].dropna()
            published |= {(measure, hospital): int(text) for hospital, text in points.items()}
    found = cms.rows(
        f"select (measure_id, provider_id), {column} from provider_points "
        f"where method = 'supplied' and {column} is not null"
    )
    assert len({measure for measure, _ in published}) == 12
    assert dict(found) == published


def test_every_state_has_an_estimate_or_a_reason(cms):
    assert cms.rows("select count(*) from populations") == [(1005,)]
    assert cms.rows(
        "select distinct status, benchmark is null from provider_benchmarks order by all"
    ) == [("ok", False), ("too_few_providers", True), ("too_little_information", True)]
    for mart, column in [
        ("provider_points", "measure_points"),
        ("funnel_limits", "outlier_998"),
    ]:
        assert not cms.rows(f"from {mart} where (status = 'ok') = ({column} is null)")


def test_the_states_share_out_the_nations_hospitals(cms):
    assert not cms.rows(
        "select measure_id from populations group by measure_id "
        "having sum(if(peer_group = 'all', -1, 1) * patient_count) != 0"
    )
