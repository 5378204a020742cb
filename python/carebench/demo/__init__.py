"""Seeded simulations with a known truth: the data that a build uses when it is given none."""

import shutil
from pathlib import Path

from carebench.demo import benchmarks, early_warning, payment, surgical_registry


def write(folder: Path) -> None:
    """Replace `folder` with every subject's demo files."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    benchmarks.write(folder)
    payment.write(folder)
    surgical_registry.write(folder)
    early_warning.write(folder)
