"""Simulated providers whose true performance is known."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

PROVIDER_COUNT = 300
REGIONS = ("North", "East", "South", "West")
YEARS = (2024, 2025)


@dataclass(frozen=True)
class Measure:
    """True logits have mean mu and SD sigma, and denominators are log-uniform between two limits.

    `volume_slope` is then added to a logit for each SD of the log denominator.
    """

    measure_id: str
    measure_name: str
    direction: str
    mu: float
    sigma: float
    denominators: tuple[int, int]
    is_rounded: bool = False
    distribution: str = "normal"
    volume_slope: float = 0
    provider_count: int = PROVIDER_COUNT
    years: tuple[int, ...] = YEARS

    @property
    def covariates(self) -> str:
        return "volume" if self.volume_slope else ""


MEASURES = (
    Measure("demo_timely_care", "Demo: treated in time", "higher", 1.8, 0.8, (5, 120)),
    Measure("demo_follow_up", "Demo: followed up", "higher", 0.6, 0.6, (25, 2_000), True),
    Measure("demo_harm", "Demo: harmed in hospital", "lower", -3.5, 0.5, (100, 20_000)),
    # PyMC samples this one, so it is small and new.
    Measure(
        "demo_recovery",
        "Demo: recovered after a rare operation",
        "higher",
        1.2,
        0.3,
        (10, 400),
        volume_slope=0.4,
        provider_count=60,
        years=YEARS[-1:],
    ),
)


def simulate(
    measure: Measure, seed: int, size: int = PROVIDER_COUNT, year: int = 0
) -> pd.DataFrame:
    """Each provider's `true_rate`, `denominator`, `numerator` and whole `percent`.

    The seed decides the providers. Only the luck of their patients changes with the year.
    """
    random = np.random.default_rng(seed)
    logits = measure.mu + measure.sigma * _deviates(measure, random, size)
    smallest, largest = np.log(measure.denominators)
    denominator = np.exp(random.uniform(smallest, largest, size)).round().astype(int)
    if measure.volume_slope:
        volume = np.log(denominator)
        logits += measure.volume_slope * (volume - volume.mean()) / volume.std()
    true_rate = expit(logits)
    numerator = np.random.default_rng([seed, year, 1]).binomial(denominator, true_rate)
    return pd.DataFrame(
        {
            "provider_id": _provider_ids(size),
            "true_rate": true_rate,
            "denominator": denominator,
            "numerator": numerator,
            "percent": (200 * numerator + denominator) // (2 * denominator),
        }
    )


def _deviates(measure: Measure, random: np.random.Generator, size: int) -> NDArray[np.float64]:
    """A Beta's mu and sigma are approximate. The mixture has a fifth of providers far behind."""
    match measure.distribution:
        case "student_t":
            return random.standard_t(4, size) / 2**0.5
        case "beta":
            a, b = (1 + np.exp([measure.mu, -measure.mu])) / measure.sigma**2
            return (logit(random.beta(a, b, size)) - measure.mu) / measure.sigma
        case "mixture":
            return random.normal(np.where(random.random(size) < 0.2, -1.8, 0.45), 0.19**0.5)
    return random.standard_normal(size)


def truth() -> pd.DataFrame:
    """Every row of the demo's `provider_measures` feed, with its `true_rate`."""
    tables = [
        simulate(measure, seed, measure.provider_count, year)
        .drop(columns="numerator" if measure.is_rounded else "percent")
        .assign(
            measure_id=measure.measure_id, period_start=f"{year}-01-01", period_end=f"{year}-12-31"
        )
        for seed, measure in enumerate(MEASURES)
        for year in measure.years
    ]
    return pd.concat(tables, ignore_index=True).astype({"numerator": "Int64", "percent": "Int64"})


def write(folder: Path) -> None:
    truth().drop(columns="true_rate").to_csv(folder / "provider_measures.csv", index=False)
    measures = pd.DataFrame(MEASURES)[["measure_id", "measure_name", "direction", "distribution"]]
    measures["covariates"] = [measure.covariates for measure in MEASURES]
    measures.to_csv(folder / "measures.csv", index=False)
    ids = _provider_ids(PROVIDER_COUNT)
    providers = {
        "provider_id": ids,
        "provider_name": ids.str.replace("DEMO-", "Demo Hospital "),
        "region": np.resize(REGIONS, PROVIDER_COUNT),
    }
    pd.DataFrame(providers).to_csv(folder / "providers.csv", index=False)


def _provider_ids(size: int) -> pd.Series:
    return pd.Series([f"DEMO-{number:03}" for number in range(1, size + 1)])
