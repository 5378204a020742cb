"""One HTML file that holds its styles, scripts and data, and may request nothing."""

import base64
import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from carebench.pages.marts import Marts
from carebench.pages.tables import Table

FOLDER = Path(__file__).parent
SHARED_SCRIPTS = [
    f"frame/{name}.js" for name in ("elements", "format", "data", "search", "performance")
]


def source(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text(encoding="utf-8") for name in names)


def write_document(
    marts: Marts,
    path: Path,
    template: str,
    *,
    scripts: list[str],
    tables: Iterable[Table],
    **context: Any,
) -> None:
    """Only `scripts` can run: the policy names each by its hash. The last starts the others."""
    hashes = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes) or "'none'"
    page = _templates().get_template(template)
    parts = page.generate(
        policy=f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        build=marts.build,
        min_cell_size=marts.min_cell_size,
        scripts=scripts,
        pieces=((table.name, *piece) for table in tables for piece in table.pieces(marts)),
        **context,
    )
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(parts)


@cache
def _templates() -> Environment:
    return Environment(
        loader=FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
