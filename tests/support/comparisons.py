"""Simulated measures and scores, each built to show one behaviour of the comparison marts."""

import numpy as np
import pandas as pd
from scipy.special import expit

Q1, Q2 = ("2025-01-01", "2025-03-31"), ("2025-04-01", "2025-06-30")
REGIONS = ["North"] * 20 + ["north", " NORTH "] + ["South"] * 36 + ["Isle", None]
REPLICATE_COUNT = 60


def draw(random, logits, denominators, period, prefix="P"):
    return pd.DataFrame(
        {
            "provider_id": [f"{prefix}{number:03}" for number in range(len(logits))],
            "period_start": period[0],
            "period_end": period[1],
            "numerator": random.binomial(denominators, expit(logits)),
            "denominator": denominators,
            "true_rate": expit(logits),
        }
    )


def counts(rows):
    columns = ["provider_id", "period_start", "period_end", "numerator", "percent", "denominator"]
    return pd.DataFrame(rows, columns=columns)


def simulate_measures():
    random = np.random.default_rng(6)
    logits = random.normal(1, 0.6, len(REGIONS))
    periods = [
        (f"{month}-01", f"{month}-{month.days_in_month}")
        for month in pd.period_range("2025-01", "2025-06", freq="M")
    ]
    months = pd.concat(
        draw(random, logits, random.integers(3, 90, len(logits)), period) for period in periods
    )
    # One provider misses February, and another the whole first quarter.
    months = months.query("provider_id != 'P003' or period_start != '2025-02-01'")
    months = months.query("provider_id != 'P004' or period_start >= '2025-04-01'")
    is_first = months.period_start < Q2[0]
    quarters = (
        months.assign(
            period_start=np.where(is_first, Q1[0], Q2[0]),
            period_end=np.where(is_first, Q1[1], Q2[1]),
        )
        .groupby(["provider_id", "period_start", "period_end"], as_index=False)
        .agg({"numerator": "sum", "denominator": "sum"})
    )
    measures = {
        "months": months,
        "quarters": quarters,
        "harm": quarters.eval("numerator = denominator - numerator"),
        "north": quarters.query("provider_id < 'P022'"),
        "weeks": counts(
            [
                ("X", "2025-03-24", "2025-03-30", 1, None, 10),
                ("X", "2025-03-31", "2025-04-06", 2, None, 20),
                ("X", "2025-04-07", "2025-04-13", 4, None, 40),
            ]
        ),
        "years": counts(
            [
                ("X", "2023-01-01", "2023-12-31", 1, None, 20),
                ("Y", "2023-10-01", "2023-12-31", 1, None, 20),
                ("Y", "2024-07-01", "2025-06-30", 2, None, 20),
                ("X", "2025-01-01", "2025-12-31", 3, None, 20),
            ]
        ),
        "rounded": counts(
            [
                ("X", "2025-01-01", "2025-01-31", None, 50, 500_000),
                ("X", "2025-02-01", "2025-02-28", None, 50, 500_000),
                ("X", "2025-04-01", "2025-06-30", None, 51, 1_000_000),
                ("Y", "2025-01-01", "2025-03-31", None, 50, 1_000_000),
                ("Y", "2025-04-01", "2025-06-30", None, 52, 1_000_000),
            ]
        ),
        "harm_rounded": counts(
            [(f"X{i}", *Q1, None, 1, 1_000) for i in range(30)]
            + [("X", *Q1, None, 0, 1_000), ("Y", *Q1, None, 5, 2_000)]
        ),
        # Newcombe's first worked example, Stat Med 1998;17:873.
        "newcombe": counts([("X", *Q1, 48, None, 80), ("X", *Q2, 56, None, 70)]),
    }
    # Every provider's true logit rises by 0.3 in the `rising` measures, and by 0 in the `steady`.
    for number in range(REPLICATE_COUNT):
        name, rise = [("steady", 0), ("rising", 0.3)][number % 2]
        logits, sizes = random.normal(1, 0.6, 200), np.geomspace(15, 600, 200).astype(int)
        measures[f"{name}_{number}"] = pd.concat(
            [draw(random, logits, sizes, Q1, "S"), draw(random, logits + rise, sizes, Q2, "S")]
        )
    return pd.concat(table.assign(measure_id=name) for name, table in measures.items())


def simulate_scores():
    """Results in hundredths of their range, so that many land exactly on a step."""
    random = np.random.default_rng(7)
    tables = []
    for measure_id, better in [("score", 1), ("harm_score", -1)]:
        for unit, origin in [("0.000001", 880_000), ("0.001", 0), ("10.01", 2_000)]:
            ticks = random.integers(0, 100, (4, 1500))
            ticks[2:] = np.sort(ticks[2:], axis=0)[::better]
            columns = ["performance", "baseline", "threshold", "benchmark"]
            table = pd.DataFrame((origin + ticks.T) * float(unit), columns=columns).round(6)
            ids = [f"{unit}-{number}" for number in range(len(table))]
            tables.append(table.assign(measure_id=measure_id, provider_id=ids))
    others = [
        {"provider_id": "P000", "measure_id": "quarters", "performance": 0.8, "threshold": 0.7}
        | {"benchmark": 0.9, "period_start": Q2[0], "period_end": Q2[1]},
        {"provider_id": "bare", "measure_id": "score", "performance": 1},
    ]
    return pd.concat([*tables, pd.DataFrame(others)])


def write(data, rows):
    data.mkdir()
    scores = simulate_scores()
    names = sorted({*rows.measure_id, *scores.measure_id})
    directions = ["lower" if name.startswith("harm") else "higher" for name in names]
    tables = {
        "provider_measures": rows.drop(columns="true_rate").convert_dtypes(),
        "provider_scores": scores,
        "measures": pd.DataFrame({"measure_id": names, "direction": directions}),
        "providers": pd.DataFrame(
            {"provider_id": [f"P{i:03}" for i in range(len(REGIONS))], "NHS Region": REGIONS}
        ),
    }
    for name, table in tables.items():
        table.to_csv(data / f"{name}.csv", index=False)
    return data
