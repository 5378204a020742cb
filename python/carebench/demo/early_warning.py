"""Simulated ward stays, with about 0.02 deteriorations per patient-day.

The two external scores' ROC curves cross, as in Figure 2 of Romero-Brufau et al. (Crit Care
2015;19:285). Each is standard normal when no event is near. In the day before one, `demo_broad`
is Normal(2.1, 0.5), for an AUROC of 0.97, and `demo_sharp` is Normal(2.5, 2), for 0.87. Yet
`demo_sharp` has more of its mass in the far tail, where the cutoffs that a ward can afford lie.
"""

from pathlib import Path

import numpy as np
import pandas as pd

EVENTS_PER_DAY = 0.02
MEAN_STAY_DAYS = 5
HOURS_BETWEEN_ROUNDS = 4
WHEN_DUE = {"demo_broad": (2.1, 0.5), "demo_sharp": (2.5, 2.0)}
"""Each external score's mean and standard deviation within 24 hours of an event."""
SIGNS = {
    # The healthy mean, the change per unit of illness, the noise, and the valid range.
    "respiratory_rate": (17, 2.2, 2, 4, 60),
    "spo2": (96.5, -1.2, 1.4, 60, 100),
    "systolic_bp": (126, -7, 15, 50, 250),
    "heart_rate": (79, 8, 11, 30, 220),
    "temperature_c": (36.9, 0.25, 0.4, 33, 42),
}


def simulate(stay_count: int = 2000, seed: int = 2015) -> dict[str, pd.DataFrame]:
    """The four feeds, by name. A stay with an event ends at it."""
    random = np.random.default_rng(seed)
    ids = pd.array([f"STAY-{number:07}" for number in range(stay_count)], dtype="str")
    admitted = np.datetime64("2025-01-01") + _duration(random.uniform(0, 24 * 365, stay_count))
    planned = random.gamma(2, MEAN_STAY_DAYS * 24 / 2, stay_count)
    until_event = random.exponential(24 / EVENTS_PER_DAY, stay_count)
    has_event = until_event < planned
    hours = np.minimum(planned, until_event)
    ended = admitted + _duration(hours)

    rounds = np.ceil(hours / HOURS_BETWEEN_ROUNDS).astype(int)
    stay = np.repeat(np.arange(stay_count), rounds)
    round_number = np.arange(len(stay)) - (rounds.cumsum() - rounds)[stay]
    elapsed = (round_number + random.uniform(0, 0.5, len(stay))) * HOURS_BETWEEN_ROUNDS
    observed = admitted[stay] + _duration(np.minimum(elapsed, 0.999 * hours[stay]))
    hours_left = np.where(has_event[stay], (ended[stay] - observed) / _duration(1.0), np.inf)
    illness = random.normal(0, 0.6, stay_count)[stay] + 3 * np.exp(-hours_left / 16)
    moments = {"encounter_id": ids.take(stay), "observed_at": observed}

    stays = {"encounter_id": ids, "admitted_at": admitted, "discharged_at": ended}
    events = {
        "encounter_id": ids[has_event],
        "event_at": ended[has_event],
        "event_type": random.choice(["icu_transfer", "arrest"], has_event.sum(), p=[0.85, 0.15]),
    }
    scores = [
        pd.DataFrame(moments).assign(score_id=name, score=_score(random, hours_left <= 24, *due))
        for name, due in WHEN_DUE.items()
    ]
    return {
        "encounters": pd.DataFrame(stays).assign(
            ward=random.choice(["medical", "surgical"], stay_count)
        ),
        "deterioration_events": pd.DataFrame(events),
        "vitals": pd.DataFrame(moments | _vitals(random, illness)),
        "external_scores": pd.concat(scores, ignore_index=True),
    }


def write(folder: Path) -> None:
    for name, rows in simulate().items():
        rows.to_parquet(folder / f"{name}.parquet")


def _duration(hours: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.multiply(hours, 3600)).astype("timedelta64[s]")


def _score(random: np.random.Generator, is_due: np.ndarray, mean: float, sd: float) -> np.ndarray:
    noise = random.standard_normal(len(is_due))
    return np.where(is_due, mean + sd * noise, noise).round(3)


def _vitals(random: np.random.Generator, illness: np.ndarray) -> dict[str, object]:
    """Signs that worsen with illness. One measurement in twenty is missing."""
    size = len(illness)
    signs: dict[str, object] = {}
    for name, (mean, change, noise, lowest, highest) in SIGNS.items():
        values = random.normal(mean + change * illness, noise).clip(lowest, highest)
        values = values.round(1 if name == "temperature_c" else 0)
        signs[name] = np.where(random.random(size) < 0.05, np.nan, values)
    signs["on_oxygen"] = random.normal(illness) > 1.6
    drowsiness = np.digitize(random.normal(illness), [2.8, 3.4, 4, 4.6])
    signs["consciousness"] = pd.array(list("ACVPU"), dtype="str").take(drowsiness)
    return signs
