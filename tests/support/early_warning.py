"""Early warning scores by plain loops, with the charts typed in. It shares nothing with the SQL."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from statistics import median

import pandas as pd

HOUR = timedelta(hours=1)
LEVELS = "ACVPU"
ABOVE = 999
# Each band's highest value, and its points.
NEWS = {
    "respiratory_rate": {8: 3, 11: 1, 20: 0, 24: 2, ABOVE: 3},
    "spo2": {91: 3, 93: 2, 95: 1, ABOVE: 0},
    "on_oxygen": {0: 0, 1: 2},
    "systolic_bp": {90: 3, 100: 2, 110: 1, 219: 0, ABOVE: 3},
    "heart_rate": {40: 3, 50: 1, 90: 0, 110: 1, 130: 2, ABOVE: 3},
    "temperature_c": {35.0: 3, 36.0: 1, 38.0: 0, 39.0: 1, ABOVE: 2},
    "consciousness": {1: 0, 4: 3},
}
CHARTS = {
    "news": NEWS,
    "news2": NEWS | {"consciousness": {0: 0, 4: 3}},
    "mews": {
        "respiratory_rate": {8: 2, 14: 0, 20: 1, 29: 2, ABOVE: 3},
        "systolic_bp": {70: 3, 80: 2, 100: 1, 199: 0, ABOVE: 2},
        "heart_rate": {40: 2, 50: 1, 100: 0, 110: 1, 129: 2, ABOVE: 3},
        "temperature_c": {34.9: 2, 38.4: 0, ABOVE: 2},
        "consciousness": {0: 0, 2: 1, 3: 2, 4: 3},
    },
    "qsofa": {
        "respiratory_rate": {21: 0, ABOVE: 1},
        "systolic_bp": {100: 1, ABOVE: 0},
        "consciousness": {0: 0, 4: 1},
    },
}
SCALE_2_ON_AIR = {83: 3, 85: 2, 87: 1, ABOVE: 0}
SCALE_2_ON_OXYGEN = {83: 3, 85: 2, 87: 1, 92: 0, 94: 1, 96: 2, ABOVE: 3}
GCS_LEVELS = {8: 4, 12: 3, 14: 2, 15: 0}
VALID = {
    "respiratory_rate": (1, 100),
    "spo2": (20, 100),
    "systolic_bp": (20, 350),
    "heart_rate": (10, 350),
    "temperature_c": (25, 45),
}


@dataclass
class Stay:
    id: str
    admitted: datetime
    discharged: datetime | None
    ward: str | None = None
    events: list = field(default_factory=list)
    """Pairs of a time and a type."""
    vitals: list = field(default_factory=list)
    """Pairs of a time and a dict of the feed's columns."""
    external: list = field(default_factory=list)
    """Triples of a time, a score's id and its value."""


def feeds(stays):
    """The stays as CSV files by name."""
    return {
        f"{name}.csv": rows.to_csv(index=False).encode() for name, rows in frames(stays).items()
    }


def frames(stays):
    """Each feed's rows, in a shuffled order."""
    tables = {
        "encounters": [
            {"admitted_at": s.admitted, "discharged_at": s.discharged, "ward": s.ward}
            | {"encounter_id": s.id}
            for s in stays
        ],
        "deterioration_events": [
            {"encounter_id": s.id, "event_at": time, "event_type": kind}
            for s in stays
            for time, kind in s.events
        ],
        "vitals": [
            {"encounter_id": s.id, "observed_at": time} | row
            for s in stays
            for time, row in s.vitals
        ],
        "external_scores": [
            {"encounter_id": s.id, "observed_at": time, "score_id": name, "score": value}
            for s in stays
            for time, name, value in s.external
        ],
    }
    return {
        name: pd.DataFrame(rows).sample(frac=1, random_state=0) for name, rows in tables.items()
    }


def band(bands, value):
    return next(points for highest, points in bands.items() if value <= highest)


def points(score_id, signs, chart=None):
    """The points for each of the chart's signs that is present."""
    chart = chart or CHARTS[score_id]
    if score_id == "news2" and signs.get("spo2_scale") == 2:
        chart = chart | {"spo2": SCALE_2_ON_OXYGEN if signs.get("on_oxygen") else SCALE_2_ON_AIR}
    return {sign: band(bands, signs[sign]) for sign, bands in chart.items() if sign in signs}


def merge(rows):
    """One moment's signs, as they would be charted."""
    rows = [dict(items) for items in {tuple(sorted(row.items())) for row in rows}]
    for row in rows:
        if "temperature_f" in row:
            row["temperature_c"] = (row["temperature_f"] - 32) * 5 / 9
    given = {name: [row[name] for row in rows if name in row] for row in rows for name in row}
    signs = {name: max(given[name]) for name in ("on_oxygen", "spo2_scale") if name in given}
    for name, (lowest, highest) in VALID.items():
        if values := [value for value in given.get(name, []) if lowest <= value <= highest]:
            unit = Decimal("0.1" if name == "temperature_c" else "1")
            signs[name] = float(Decimal(f"{median(values):.5f}").quantize(unit, ROUND_HALF_UP))
    totals = given.get("gcs", [])
    parts = [given.get(f"gcs_{part}") for part in ("eye", "verbal", "motor")]
    if all(parts):
        totals = [*totals, sum(map(min, parts))]
    states = [LEVELS.index(level) for level in given.get("consciousness", [])]
    if totals:
        signs["gcs"] = min(totals)
        states.append(band(GCS_LEVELS, min(totals)))
    if states:
        signs["consciousness"] = max(states)
    return signs


def observations(stay, end, event, carry, charts):
    """Triples of a time, a value and whether it is complete, by score."""

    def is_at_risk(time):
        return stay.admitted <= time <= end and not (event and time >= event)

    scores, last = {}, {}
    for time in sorted({time for time, _ in stay.vitals if is_at_risk(time)}):
        charted = merge([row for at, row in stay.vitals if at == time])
        last |= {name: (time, value) for name, value in charted.items()}
        if not charted.keys() - {"spo2_scale"}:
            continue
        signs = {n: v for n, (at, v) in last.items() if time - at <= carry or n == "spo2_scale"}
        for score_id, chart in charts.items():
            parts = points(score_id, signs, chart).values()
            totals = {score_id: sum(parts)}
            if score_id.startswith("news"):
                totals[f"{score_id}_or_trigger"] = 20 if 3 in parts else sum(parts)
            for name, total in totals.items():
                scores.setdefault(name, []).append((time, total, len(parts) == len(chart)))
    for time, name, value in sorted(stay.external):
        if is_at_risk(time):
            scores.setdefault(name, []).append((time, value, None))
    return scores


def alerts(series, cutoff, snooze):
    """The times at which alerts fire."""
    fired = []
    for time, value, _ in series:
        if value >= cutoff and not (fired and time - fired[-1] < snooze):
            fired.append(time)
    return fired
