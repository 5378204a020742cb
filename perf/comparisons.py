"""Time the models behind funnels, changes and points, for each population of 3,000 providers.

    OPENBLAS_NUM_THREADS=1 .venv/bin/python perf/comparisons.py [POPULATIONS]

Each measure has two quarters. The models run in memory. A build also copies each mart into
`marts.duckdb`, which is not timed.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit

from carebench.memory.frames import to_sheet
from carebench.memory.warehouse import open_warehouse
from carebench.settings import Settings
from timing import print_table

PROVIDER_COUNT = 3_000
QUARTERS = [("2025-01-01", "2025-03-31"), ("2025-04-01", "2025-06-30")]
# Each model to time, and the untimed ones to build before it.
MODELS = {
    "int_benchmarks__observations": [],
    "int_benchmarks__direct_methods": [],
    "populations": ["int_benchmarks__fits"],
    "funnel_limits": [],
    "provider_changes": ["provider_estimates"],
    "benchmark_changes": ["provider_benchmarks"],
    "provider_points": [],
}


def simulate(measure: int) -> pd.DataFrame:
    random = np.random.default_rng(measure)
    n = np.exp(random.uniform(np.log(10), np.log(1_000), PROVIDER_COUNT)).astype(int)
    rates = expit(random.normal(1, 0.7, PROVIDER_COUNT))
    providers = pd.DataFrame(
        {"provider_id": range(PROVIDER_COUNT), "measure_id": f"M{measure}", "denominator": n}
    )
    return pd.concat(
        providers.assign(numerator=random.binomial(n, rates), period_start=start, period_end=end)
        for start, end in QUARTERS
    )


def main(population_count: int) -> None:
    rows = pd.concat(map(simulate, range(population_count // 2)), ignore_index=True)
    measures = pd.DataFrame({"measure_id": rows.measure_id.unique(), "direction": "higher"})
    tables = {"provider_measures": rows, "measures": measures}
    results = []
    with open_warehouse(Settings()) as warehouse:
        warehouse.read(None, given={name: to_sheet(name, table) for name, table in tables.items()})
        for model, others in MODELS.items():
            for other in others:
                warehouse.ref(other)
            times = [time.process_time()]
            warehouse.ref(model)
            times.append(time.process_time())
            if not model.startswith("int_"):
                warehouse.relation(model).to_parquet(str(warehouse.scratch / "mart.parquet"))
            times.append(time.process_time())
            computing, writing = (f"{1000 * x / population_count:.1f}" for x in np.diff(times))
            results.append(
                {"Model": f"`{model}`", "Compute (CPU ms)": computing, "Parquet (CPU ms)": writing}
            )
    print_table(results)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
