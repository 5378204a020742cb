"""How a fit returns several tables. A dbt model is one, so each is a list in a single row."""

from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

type Row = dict[str, Any]

TEXT, COUNT, NUMBER = pa.string(), pa.int64(), pa.float64()


def schema_of(tables: Mapping[str, Mapping[str, pa.DataType]]) -> pa.Schema:
    """From each table's columns and their types."""
    return pa.schema({name: pa.list_(pa.struct(columns)) for name, columns in tables.items()})


class Tables:
    """Gathers the rows of each table in a schema. One that gets none is an empty list."""

    def __init__(self, schema: pa.Schema) -> None:
        self._schema = schema
        self._rows: dict[str, list[Row]] = {name: [] for name in schema.names}

    def add(self, table: str, key: Row, rows: Iterable[Row]) -> None:
        self._rows[table] += (key | row for row in rows)

    def to_arrow(self) -> pa.Table:
        return pa.Table.from_pylist([self._rows], self._schema)
