"""Times the command line and the library: `python perf/interfaces.py CMS_FOLDER`."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import carebench
from carebench.demo import benchmarks, early_warning
from carebench.demo.surgical_registry import simulate_registry
from timing import print_table, timed


def command(*words: object) -> None:
    program = Path(sys.executable).with_name("carebench")
    subprocess.run([program, *map(str, words)], check=True, capture_output=True)


def command_rows(cms: str, folder: Path) -> list[dict[str, object]]:
    demo = folder / "demo"
    risk = ["risk", "--marts", demo]
    commands = {
        "`--help`": ["--help"],
        "`check`, CMS": ["check", cms],
        "`build`, CMS": ["build", cms, "--out", folder / "cms"],
        "`demo`": ["demo", "--out", demo],
        "`risk`, one patient": [*risk, "procedure_code=44140", "age=71"],
        "`risk`, the demo's cases": [*risk, f"{demo}.work/demo/surgical_cases.csv"],
    }
    return [
        {"Command": name, "Seconds": timed(partial(command, *words), repeats=1)[0]}
        for name, words in commands.items()
    ]


def library_rows() -> list[dict[str, object]]:
    rates = benchmarks.truth().drop(columns="true_rate")
    cases = simulate_registry().surgical_cases.to_pandas()
    stays = early_warning.simulate()
    rate_benchmarks = partial(carebench.benchmarks, rates, direction="higher")
    first_seconds, _ = timed(rate_benchmarks, repeats=1)
    model = carebench.risk_model(cases)
    calls = [
        ("`benchmarks`", len(rates), rate_benchmarks),
        ("`risk_model`", len(cases), partial(carebench.risk_model, cases)),
        ("`predict_risk`", 1, partial(carebench.predict_risk, model, cases.head(1))),
        ("`predict_risk`", len(cases), partial(carebench.predict_risk, model, cases)),
        ("`early_warning`", len(stays["vitals"]), partial(carebench.early_warning, **stays)),
    ]
    rows = [("`benchmarks`, first call", len(rates), first_seconds)]
    rows += [(name, size, timed(call, repeats=2)[0]) for name, size, call in calls]
    return [{"Call": name, "Rows": f"{size:,}", "Seconds": time} for name, size, time in rows]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(command_rows(sys.argv[1], Path(scratch)))
    print()
    print_table(library_rows())
