"""A health-care quality-reporting warehouse on dbt and DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from carebench.library import (
        BuildError,
        Marts,
        benchmarks,
        early_warning,
        predict_risk,
        procedure_complexity,
        read_marts,
        risk_model,
    )

__all__ = [
    "BuildError",
    "Marts",
    "benchmarks",
    "early_warning",
    "predict_risk",
    "procedure_complexity",
    "read_marts",
    "risk_model",
]


def __getattr__(name: str) -> object:
    """The library is imported on first use, which keeps pandas out of `carebench --help`."""
    if name not in __all__:
        raise AttributeError(f"module 'carebench' has no attribute {name!r}")
    return getattr(import_module("carebench.library"), name)


def __dir__() -> list[str]:
    return __all__
