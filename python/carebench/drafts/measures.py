"""Drafts `measures.csv`. A direction is never guessed, and a build refuses a blank one."""

import pandas as pd

from carebench.spreadsheets import csv_text
from carebench.sql import Connection


def measures_text(connection: Connection) -> str | None:
    """A row for each measure that the last load read and no seed lists."""
    unknown = connection.sql("""
        select min(measure_id) as measure_id from intake.provider_measures
        where intake.loose_id(measure_id) not in (
            select intake.loose_id(measure_id) from intake.measures where measure_id is not null
        )
        group by intake.loose_id(measure_id) order by all
    """).fetchall()
    rows = pd.DataFrame(unknown, columns=["measure_id"]).assign(direction="", measure_name="")
    # Intake trims a space, so the id still matches.
    return csv_text(rows, text_mark=" ") if unknown else None
