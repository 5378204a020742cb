"""Time `dbt run` from CSV files to published marts, on a simulated registry.

python perf/surgical_build.py [CASES ...]
"""

import os
import resource
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from carebench.demo.surgical_registry import simulate_registry
from timing import print_table, timed


def measure(case_count: int) -> dict[str, object]:
    with TemporaryDirectory() as folder:
        data, out = Path(folder, "data"), Path(folder, "out")
        simulate_registry(case_count, hospital_count=393, code_count=2805, seed=2).write(data)
        run = partial(
            subprocess.run,
            [Path(sys.executable).with_name("dbt"), "run", "--quiet"],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"CAREBENCH_DATA": str(data), "CAREBENCH_OUT": str(out)},
            check=True,
        )
        seconds, _ = timed(run, repeats=1)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20
    return {"cases": f"{case_count:,}", "seconds": seconds, "peak memory (GiB)": peak}


if __name__ == "__main__":
    # The peak is that of all runs so far, so the smallest goes first.
    sizes = sorted(int(size) for size in sys.argv[1:]) or [20_000, 1_414_006]
    print_table([measure(size) for size in sizes])
