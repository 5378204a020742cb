"""What a finished build tells the person who ran it."""

from carebench.folders import Folders
from carebench.intake.accounts import describe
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
    return "\n".join(
        [
            source,
            *describe(connection),
            f"Published {len(marts)} {'demo ' if folders.is_demo else ''}marts:",
            f"  {folders.out / DATABASE}",
            f"  {folders.out / PARQUET}",
        ]
    )
