import pytest

from carebench.errors import BuildError
from carebench.folders import Folders
from carebench.settings import Settings


def test_values_that_arrive_as_text_get_their_types():
    settings = Settings.from_vars(
        {"publish_patient_level": "false", "max_rejected_rate": "1e-2", "benchmark_percentiles": 75}
    )
    assert settings.publish_patient_level is False
    assert settings.max_rejected_rate == 0.01
    assert settings.benchmark_percentiles == [75]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"benchmark_percentile": [90]}, "Did you mean benchmark_percentiles"),
        ({"benchmark_percentiles": [100]}, "less than 100"),
        ({"benchmark_percentiles": [0.9]}, "greater than or equal to 1"),
        ({"benchmark_percentiles": []}, "at least 1"),
        ({"benchmark_engine": "stan"}, "'auto' or 'pymc'"),
        ({"publish_patient_level": "maybe"}, "publish_patient_level"),
    ],
)
def test_a_bad_setting_is_explained(given, message):
    with pytest.raises(BuildError, match=message):
        Settings.from_vars(given)


@pytest.mark.parametrize(
    ("data", "out", "message"),
    [
        ("missing", "out", "not a folder"),
        (".", "out", "inside the data folder"),
        ("", "out", "empty"),
    ],
)
def test_a_bad_folder_is_explained_and_nothing_is_created(
    tmp_path, monkeypatch, data, out, message
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CAREBENCH_DATA", data)
    monkeypatch.setenv("CAREBENCH_OUT", out)
    with pytest.raises(BuildError, match=message):
        Folders.from_environment().prepare()
    assert list(tmp_path.iterdir()) == []
