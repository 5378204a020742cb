"""Drafts `measures.csv`. A direction is never guessed, and a build refuses a blank one."""

from io import BytesIO

from carebench.spreadsheets import write_csv
from carebench.sql import Connection


def measures_text(connection: Connection) -> str | None:
    """A row for each measure that the last load read and no seed lists."""
    unknown = connection.sql("""
        select min(measure_id) as measure_id, null as direction, null as measure_name
        from intake.provider_measures
        where intake.loose_id(measure_id) not in (
            select intake.loose_id(measure_id) from intake.measures where measure_id is not null
        )
        group by intake.loose_id(measure_id) order by all
    """).to_arrow_table()
    # Intake trims a space, so the id still matches.
    write_csv(unknown, text := BytesIO(), text_mark=" ")
    return text.getvalue().decode() if unknown.num_rows else None
