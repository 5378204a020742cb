"""Times writing the pages, and opening the report in Chromium.

python perf/pages.py [small] [large] [FOLDER ...], where a folder holds a published marts.duckdb.
"""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
from playwright.sync_api import Browser, sync_playwright

from build import write_measures
from carebench.pages import REPORT, write_pages
from carebench.sql import literal
from processes import run_dbt
from timing import print_table, timed

# Measures, providers and copies. Ten measures are more than one compressed piece of a page holds.
SIMULATED = {"small": (1, 20, 1), "large": (10, 3000, 50)}
KEYS = ("population_id", "measure_id", "measure_name", "fit_id")
READY = "main[aria-busy=false]"
VISIT = "address => { document.querySelector('main').ariaBusy = null; location.hash = address }"


def multiply(source: Path, target: Path, copy_count: int) -> None:
    """Copy each measure's results under new ids, which is far quicker than fitting as many."""
    with duckdb.connect(target) as connection:
        connection.execute(f"attach {literal(source)} as source (read_only)")
        for (mart,) in connection.sql("show tables from source").fetchall():
            keys = [
                key for key in connection.sql(f"from source.{mart}").columns if key.endswith(KEYS)
            ]
            connection.execute(f"create table {mart} as from source.{mart}")
            for copy in range(1, copy_count if keys else 0):
                renamed = ", ".join(f"'{copy}-' || {key} as {key}" for key in keys)
                connection.execute(
                    f"insert into {mart} select * replace ({renamed}) from source.{mart}"
                )


def opening(browser: Browser, report: Path) -> dict[str, float]:
    """Each step follows the one before, in a new browser context with nothing cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(0)

        def visit(address: str, shown: str) -> None:
            page.evaluate(VISIT, address)
            page.wait_for_selector(f"{READY} {shown}", state="attached")

        def open_report() -> None:
            page.goto(report.as_uri())
            page.wait_for_selector(READY)

        def open_provider() -> None:
            visit(page.locator("a[href^='#providers?']").first.get_attribute("href"), "h2[id]")

        steps: dict[str, Callable[[], None]] = {
            "Opening (s)": open_report,
            "First chart (s)": partial(visit, "benchmarks", ".main-svg"),
            "A provider (s)": open_provider,
        }
        return {name: timed(step, repeats=1)[0] for name, step in steps.items()}


def measure(browser: Browser, name: str, scratch: Path) -> dict[str, object]:
    out = Path(name)
    if name in SIMULATED:
        *size, copy_count = SIMULATED[name]
        out = scratch / name
        write_measures(out, *size)
        run_dbt(out)
        multiply(out / "out/marts.duckdb", out / "marts.duckdb", copy_count)
    seconds, _ = timed(partial(write_pages, out / "marts.duckdb", scratch))
    report = scratch / REPORT
    runs = [opening(browser, report) for _ in range(3)]
    return {
        "Data": name,
        "Writing (s)": seconds,
        "Report (MB)": report.stat().st_size / 1e6,
        **{step: min(run[step] for run in runs) for step in runs[0]},
    }


if __name__ == "__main__":
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print_table([measure(chromium, name, Path(folder)) for name in sys.argv[1:] or SIMULATED])
