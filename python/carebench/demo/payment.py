"""A payer's own standards for one of the demo's measures."""

from pathlib import Path

from carebench.demo import benchmarks

MEASURE_ID = "demo_timely_care"
STANDARDS = {"threshold": 0.85, "benchmark": 0.96}


def write(folder: Path) -> None:
    """Score the latest year, with the year before as each provider's baseline."""
    rows = benchmarks.truth()
    rows = rows[rows.measure_id == MEASURE_ID].sort_values(["period_start", "provider_id"])
    rows["performance"] = (rows.numerator / rows.denominator).round(6)
    rows["baseline"] = rows.groupby("provider_id").performance.shift()
    columns = ["provider_id", "measure_id", "period_start", "period_end", "performance", "baseline"]
    latest = rows.loc[rows.period_start == rows.period_start.max(), columns]
    latest.assign(**STANDARDS).to_csv(folder / "provider_scores.csv", index=False)
