"""What a finished build tells the person who ran it."""

from collections.abc import Iterable, Iterator
from typing import Any

from carebench.folders import Folders
from carebench.intake.accounts import describe
from carebench.pages import CALCULATOR, REPORT
from carebench.publish.destination import DATABASE, PARQUET
from carebench.publish.marts import Mart
from carebench.sql import Connection


def summarise(connection: Connection, folders: Folders, marts: list[Mart]) -> str:
    source = (
        "DEMO DATA: every figure is simulated. To read your own files, set CAREBENCH_DATA "
        "or run `carebench build DATA`."
        if folders.is_demo
        else f"Read from {folders.data or 'dbt models'}"
    )
    outputs = [folders.out / name for name in (DATABASE, PARQUET, REPORT, CALCULATOR)]
    return "\n".join(
        [
            source,
            *describe(connection),
            *_adjustments(connection, marts),
            f"Published {len(marts)} {'demo ' if folders.is_demo else ''}marts:",
            *(f"  {path}" for path in outputs if path.exists()),
        ]
    )


def _adjustments(connection: Connection, marts: list[Mart]) -> Iterator[str]:
    """What the early warning models did with rows that intake kept."""
    for mart in (mart for mart in marts if mart.name == "ews_adjustments"):
        rows = connection.sql(
            f"select feed, row_count, action, reason, horizon_hours from {mart.relation}"
        )
        yield from describe_adjustments(rows.fetchall())


def describe_adjustments(rows: Iterable[tuple[Any, ...]]) -> Iterator[str]:
    for feed, count, action, reason, hours in rows:
        phrase = f"{count:,} {action}: {reason}".replace("_", " ")
        yield f"  Of the kept {feed}, {phrase}" + (f" ({hours:g} h)" if hours else "")
