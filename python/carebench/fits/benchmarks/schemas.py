"""One row for each population, with a list for each mart that the fit feeds."""

from typing import Any

import numpy as np
import pyarrow as pa

from carebench.fits.tables import COUNT, NUMBER, TEXT


def _rows(**columns: pa.DataType) -> pa.DataType:
    return pa.list_(pa.struct(columns))


FLAG = pa.bool_()
BENCHMARK = {
    "percentile": NUMBER,
    "method": TEXT,
    "benchmark": NUMBER,
    "benchmark_lower": NUMBER,
    "benchmark_upper": NUMBER,
    "benchmark_sd": NUMBER,
}
POPULATION = pa.schema(
    {
        "population_id": TEXT,
        "model": TEXT,
        "engine": TEXT,
        "status": TEXT,
        "diagnostics": TEXT,
        "is_poor_fit": FLAG,
        "advice": TEXT,
        "mu": NUMBER,
        "sigma": NUMBER,
        "reliable_denominator": COUNT,
        "benchmarks": _rows(**BENCHMARK),
        "checks": _rows(
            statistic=TEXT,
            observed=NUMBER,
            expected=NUMBER,
            expected_lower=NUMBER,
            expected_upper=NUMBER,
            p_value=NUMBER,
            is_failed=FLAG,
        ),
        "effects": _rows(term=TEXT, slope=NUMBER, slope_lower=NUMBER, slope_upper=NUMBER),
        "comparisons": _rows(
            model=TEXT,
            is_chosen=FLAG,
            provider_count=COUNT,
            failed_checks=TEXT,
            **BENCHMARK,
            meeting_count=COUNT,
            changed_count=COUNT,
            status=TEXT,
        ),
    }
)
# These grow with the providers, so a fit gives them as an array for each column.
PROVIDER_LISTS = {
    "estimates": _rows(
        provider_id=TEXT,
        posterior_mean=NUMBER,
        posterior_sd=NUMBER,
        posterior_lower=NUMBER,
        posterior_upper=NUMBER,
        histogram_estimate=NUMBER,
        expected_rank=NUMBER,
        rank_lower=COUNT,
        rank_upper=COUNT,
        reliability=NUMBER,
        is_implausible=FLAG,
    ),
    "chances": _rows(
        provider_id=TEXT, percentile=NUMBER, pm_probability=NUMBER, hist_probability=NUMBER
    ),
}


def as_table(fits: list[dict[str, Any]]) -> pa.Table:
    """What a fit leaves out is NULL, or for a provider list, empty. So is a NaN in such a list."""
    table = pa.Table.from_pylist(fits, schema=POPULATION)
    for name, kind in PROVIDER_LISTS.items():
        lengths = [len(fit[name]["provider_id"]) if name in fit else 0 for fit in fits]
        parts = [fit[name] for fit in fits if name in fit]
        columns = [
            pa.array(
                np.concatenate([part[field.name] for part in parts]) if parts else [],
                field.type,
                from_pandas=True,
            )
            for field in kind.value_type
        ]
        rows = pa.StructArray.from_arrays(columns, type=kind.value_type)
        table = table.append_column(name, pa.ListArray.from_arrays(np.cumsum([0, *lengths]), rows))
    return table
