"""Public data and independent reference results, which are kept outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def shared(relative):
    """The path of a reference file. Without it a test skips, or fails in CI."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        reason = f"reference data not found: ../shared/{relative}"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return path
