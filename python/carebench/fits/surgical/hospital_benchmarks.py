"""The PM and HIST benchmarks of hospitals' risk-adjusted odds ratios."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa

from carebench.fits.tables import Row

MIN_HOSPITALS = 5
VERDICT = pa.struct(
    {
        "provider_id": pa.string(),
        "estimate": pa.float64(),
        "meets_benchmark": pa.bool_(),
        "meeting_probability": pa.float64(),
    }
)
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["outcome_id", "period", "method", "status"], pa.string()),
        "percentile": pa.float64(),
        "benchmark": pa.float64(),
        "provider_count": pa.int64(),
        "verdicts": pa.list_(VERDICT),
    }
)


def benchmark_hospitals(hospital_outcomes: pa.Table, percentiles: list[float]) -> pa.Table:
    """One row for each outcome, period, percentile and method."""
    key = itemgetter("outcome_id", "period")
    rows = sorted(hospital_outcomes.to_pylist(), key=lambda row: (key(row), row["provider_id"]))
    results: list[Row] = []
    for (outcome_id, period), group in groupby(rows, key):
        # A hospital too small to be shown takes no part, so no benchmark can be its odds ratio.
        hospitals = [row for row in group if row["odds_ratio"] is not None]
        shared = {"outcome_id": outcome_id, "period": period, "provider_count": len(hospitals)}
        results += (shared | row for row in _benchmarks(hospitals, percentiles))
    return pa.Table.from_pylist(results, SCHEMA)


def _benchmarks(hospitals: list[Row], percentiles: list[float]) -> Iterator[Row]:
    from carebench.stats.normal_posteriors import NormalPosteriors

    keys = [{"percentile": p, "method": method} for p in percentiles for method in ("pm", "hist")]
    if len(hospitals) < MIN_HOSPITALS or not hospitals[0]["hospital_sd"]:
        status = "too_little_information" if len(hospitals) < MIN_HOSPITALS else "no_variation"
        yield from (key | {"status": status} for key in keys)
        return

    # The effects are negated log odds ratios, so that higher is better.
    ids, ratios, uppers = (
        [row[name] for row in hospitals]
        for name in ("provider_id", "odds_ratio", "odds_ratio_upper")
    )
    posteriors = NormalPosteriors(-np.log(ratios), np.log(np.divide(uppers, ratios)) / 1.959964)
    methods: Row = {
        "pm": (posteriors.pm, posteriors.means),
        "hist": (posteriors.hist, posteriors.histogram_estimates()),
    }
    for key in keys:
        set_benchmark, estimates = methods[str(key["method"])]
        if (level := set_benchmark(key["percentile"])) is None:
            yield key | {"status": "too_few_providers"}
            continue
        columns = (
            np.exp(-estimates),
            estimates > level - 1e-13,
            posteriors.chances_of_reaching(level),
        )
        verdicts = list(zip(ids, *(column.tolist() for column in columns), strict=True))
        yield key | {"status": "ok", "benchmark": np.exp(-level), "verdicts": verdicts}
