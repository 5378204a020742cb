"""Times writing the pages, and opening the report in Chromium.

python perf/pages.py [small] [large] [FOLDER ...], where a folder holds a published marts.duckdb.
"""

import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from build import write_measures
from carebench.pages import REPORT, write_pages
from processes import run_dbt
from timing import print_table, timed

SIMULATED = {"small": (1, 20), "large": (500, 3000)}
READY = "main[aria-busy=false]"
VISIT = "address => { document.querySelector('main').ariaBusy = null; location.hash = address }"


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
        write_measures(scratch / name, *SIMULATED[name])
        run_dbt(scratch / name)
        out = scratch / name / "out"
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
