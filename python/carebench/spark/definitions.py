"""The settings and seeds. They are small, so the usual intake reads them and Spark gets a copy."""

from pathlib import Path

import pyarrow as pa

from carebench.intake.sheets import table_sheet
from carebench.memory.warehouse import open_warehouse
from carebench.settings import Settings
from carebench.spark.dialect import constant_rows

TABLES = ("intake.settings", "feeds.score_bands", "feeds.gcs_levels")


def definition_queries(settings: Settings, config: Path | None) -> dict[str, str]:
    """For each table, a Spark query that holds its rows."""
    # Intake refuses to run with no row at all.
    placeholder = table_sheet("providers", pa.table({"provider_id": ["placeholder"]}))
    queries = {}
    with open_warehouse(settings) as warehouse:
        warehouse.read(None, config, {"providers": placeholder})
        warehouse.validate()
        for table in TABLES:
            [(rows, kind)] = warehouse.connection.sql(
                f"select to_json(list(item)), typeof(list(item)) from {table} as item"
            ).fetchall()
            queries[table.replace(".", "_")] = constant_rows(rows, kind)
    return queries
