"""Scoring and counting in pandas and NumPy: the peer that the SQL is timed against.

It follows the same definitions for closed stays, with every step vectorised: one sort, a forward
fill by running maximum, a lookup table for each sign's points, and counts by cumulative sums.
"""

import numpy as np
import pandas as pd

from carebench.folders import PROJECT

MEASURED = {
    "respiratory_rate": 1,
    "spo2": 1,
    "systolic_bp": 1,
    "heart_rate": 1,
    "temperature_c": 10,
}
LEVELS = ["alert", "confusion", "voice", "pain", "unresponsive"]
CODES = {level: rank for rank, level in enumerate(LEVELS)} | {"no": 0, "yes": 1}
CARRY = np.timedelta64(8, "h")
HORIZON = np.timedelta64(24, "h")
MISSING = 0
"""A sign's code where it has no value. Every value is coded as itself plus 1."""


def confusion_counts(
    encounters: pd.DataFrame, events: pd.DataFrame, vitals: pd.DataFrame
) -> pd.DataFrame:
    """True and false positives for each shipped score, unit and cutoff."""
    stays = encounters.set_index("encounter_id")
    stays["event_at"] = events.groupby("encounter_id")["event_at"].min()
    moments = _merged(_at_risk(vitals, stays))
    stay, time = moments["stay"].to_numpy(), moments["observed_at"].to_numpy()
    is_due = stays["event_at"].to_numpy()[stay] - time <= HORIZON
    has_event = stays["event_at"].notna().to_numpy()
    is_counted = is_due | ~has_event[stay]

    counts = []
    for score_id, score in _scores(_carried(moments, stay, time)).items():
        highest = pd.Series(score[is_counted]).groupby(stay[is_counted]).max()
        units = {
            "observation": (score, is_due),
            "encounter": (highest.to_numpy(), has_event[highest.index]),
        }
        for unit, (values, is_true) in units.items():
            table = np.bincount(2 * values + is_true, minlength=42).reshape(-1, 2)
            at_or_above = table[::-1].cumsum(axis=0)[::-1]
            frame = pd.DataFrame(at_or_above, columns=["false_positives", "true_positives"])
            counts.append(frame.reset_index(names="cutoff").assign(score_id=score_id, unit=unit))
    return pd.concat(counts)


def _at_risk(vitals: pd.DataFrame, stays: pd.DataFrame) -> pd.DataFrame:
    ids, names = pd.factorize(vitals["encounter_id"])
    stay = stays.index.get_indexer(names)[ids]
    time = vitals["observed_at"].to_numpy()
    admitted, discharged, event = (
        stays[name].to_numpy()[stay] for name in ("admitted_at", "discharged_at", "event_at")
    )
    rows = vitals[["observed_at", *MEASURED]].assign(
        stay=stay,
        on_oxygen=vitals["on_oxygen"].astype(float),
        consciousness=vitals["consciousness"].astype("category").map(CODES).astype(float),
    )
    return rows[(time >= admitted) & (time <= discharged) & ~(time >= event)]


def _merged(rows: pd.DataFrame) -> pd.DataFrame:
    key = ["stay", "observed_at"]
    rows = rows.sort_values(key)
    repeats = (rows["stay"].diff() == 0) & (rows["observed_at"].diff() == pd.Timedelta(0))
    if not repeats.any():
        return rows
    rules = dict.fromkeys(MEASURED, "median") | {"on_oxygen": "max", "consciousness": "max"}
    return rows.groupby(key, as_index=False).agg(rules)


def _carried(moments: pd.DataFrame, stay: np.ndarray, time: np.ndarray) -> dict[str, np.ndarray]:
    signs = {}
    for sign, units in (MEASURED | {"on_oxygen": 1, "consciousness": 1}).items():
        values = moments[sign].to_numpy()
        is_missing = np.isnan(values)
        codes = np.where(is_missing, MISSING, values * units + 1.5001).astype(np.int16)
        gaps = np.flatnonzero(is_missing)
        last = np.maximum.accumulate(np.where(is_missing, 0, np.arange(len(values))))[gaps]
        is_fresh = (stay[last] == stay[gaps]) & (time[gaps] - time[last] <= CARRY)
        codes[gaps[is_fresh]] = codes[last[is_fresh]]
        signs[sign] = codes
    return signs


def _scores(signs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    bands = pd.read_csv(PROJECT / "seeds/score_bands.csv").query("spo2_scale != 2")
    scores = {}
    for score_id, score_bands in bands.groupby("score_id"):
        points = [_lookup(sign, rows)[signs[sign]] for sign, rows in score_bands.groupby("sign")]
        scores[score_id] = sum(points)
        if score_bands["is_trigger"].notna().any():
            is_triggered = np.maximum.reduce(points) == 3
            scores[f"{score_id}_or_trigger"] = np.where(is_triggered, 20, scores[score_id])
    return scores


def _lookup(sign: str, bands: pd.DataFrame) -> np.ndarray:
    ends = bands[["minimum", "maximum"]].mul(MEASURED.get(sign, 1)).round()
    lowest = ends["minimum"].fillna(bands["level"].map(CODES)).fillna(0).astype(int)
    highest = ends["maximum"].fillna(bands["level"].map(CODES)).fillna(510).astype(int)
    table = np.zeros(512, np.int8)
    for low, high, points in zip(lowest, highest, bands["points"], strict=True):
        table[low + 1 : high + 2] = points
    return table
