"""The report: a summary in plain words, and a section for each subject that has data."""

from importlib.metadata import distribution
from pathlib import Path

from carebench.pages.document import FOLDER, SHARED_SCRIPTS, source, write_document
from carebench.pages.marts import Marts
from carebench.pages.sections import (
    benchmarks,
    points,
    procedures,
    providers,
    quality,
    surgical,
    warning,
)

SUBJECTS = (benchmarks, points, surgical, providers, procedures, warning, quality)


def write(marts: Marts, path: Path) -> None:
    sections = [section for subject in SUBJECTS if (section := subject.section(marts))]
    sections.sort(key=lambda section: not section.is_urgent)
    script = source(
        *SHARED_SCRIPTS,
        "frame/charts.js",
        "frame/views.js",
        *(f"sections/{path.name}" for path in sorted(FOLDER.glob("sections/*.js"))),
    )
    write_document(
        marts,
        path,
        "frame/report.html",
        scripts=[_plotly(), script] if sections else [],
        tables=[table for section in sections for table in section.tables],
        sections=sections,
        has_calculator=marts.has_rows("procedure_risks"),
    )


def _plotly() -> str:
    """plotly.js, from the package that its makers ship it in. Nothing of that is imported."""
    path = distribution("plotly").locate_file("plotly/package_data/plotly.min.js")
    return path.read_text(encoding="utf-8")
