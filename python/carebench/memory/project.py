"""Which models and marts the dbt project has."""

from functools import cache
from pathlib import Path

import yaml

from carebench.folders import PROJECT


@cache
def model_paths() -> dict[str, Path]:
    paths = sorted((PROJECT / "models").rglob("*"))
    return {path.stem: path for path in paths if path.suffix in (".sql", ".py")}


@cache
def subject_marts(subject: str) -> dict[str, bool]:
    """Each mart in a subject's folder, and whether it is at the level of patients."""
    return {
        model["name"]: model.get("config", {}).get("meta", {}).get("patient_level", False)
        for path in sorted((PROJECT / "models" / "marts" / subject).glob("*.yml"))
        for model in yaml.load(path.read_bytes(), yaml.CSafeLoader).get("models", [])
    }
