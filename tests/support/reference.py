"""Public data and independent reference results, which are kept outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shared(relative):
    """The path of a reference file or folder."""
    path = ROOT.parent / "shared" / relative
    require(path.exists(), f"reference data not found: ../shared/{relative}")
    return path


def require(is_present, reason):
    """Skip a test that lacks something on this machine. CI must have everything."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
