"""The dbt project's shape: data flows one way, and marts are described and exposed."""

import re

import yaml

from carebench.folders import PROJECT

MARTS = [
    model
    for path in (PROJECT / "models" / "marts").rglob("*.yml")
    for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", [])
]


def models(*layers):
    paths = (path for layer in layers for path in (PROJECT / "models" / layer).rglob("*"))
    return [path for path in paths if path.suffix in (".sql", ".py")]


def test_intake_and_staging_read_no_later_model():
    read = {
        name
        for path in models("intake", "staging")
        for name in re.findall(r"ref\(.(\w+).\)", path.read_text(encoding="utf-8"))
    }
    assert "intake_notices" in read
    assert not read & {path.stem for path in models("intermediate", "marts")}


def test_every_mart_and_column_is_described():
    assert {mart["name"] for mart in MARTS} == {path.stem for path in models("marts")}
    assert [
        (mart["name"], item["name"])
        for mart in MARTS
        for item in (mart, *mart["columns"])
        if not item.get("description", "").strip()
    ] == []


def test_every_mart_published_by_default_is_in_exposures_yml():
    exposures = yaml.safe_load((PROJECT / "models" / "exposures.yml").read_bytes())["exposures"]
    exposed = {ref for exposure in exposures for ref in exposure["depends_on"]}
    assert [
        mart["name"]
        for mart in MARTS
        if f"ref('{mart['name']}')" not in exposed
        and not mart.get("config", {}).get("meta", {}).get("patient_level")
    ] == []
