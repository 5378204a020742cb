"""`report.html` and `calculator.html`: offline pages drawn from the published marts alone."""

from pathlib import Path

from carebench.pages import calculator, report
from carebench.pages.marts import open_marts

REPORT = "report.html"
CALCULATOR = "calculator.html"


def write_pages(database: Path, folder: Path) -> None:
    """The report always, and the calculator if the marts hold a risk model."""
    with open_marts(database) as marts:
        report.write(marts, folder / REPORT)
        if marts.has_rows("procedure_risks"):
            calculator.write(marts, folder / CALCULATOR)
