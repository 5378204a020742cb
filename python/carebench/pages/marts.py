"""The published marts, as the pages read them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from carebench.sql import OFFLINE, Connection, identifier

type Row = dict[str, Any]


class Marts:
    """Queries may call `min_cell_size()`, which is the setting of the build that is being read."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.names = {name for (name,) in connection.sql("show tables").fetchall()}
        [self.build] = self.rows(
            "select build_id, built_at, version, is_demo, settings from builds"
        )
        self.min_cell_size = int(json.loads(self.build.pop("settings"))["min_cell_size"])
        connection.execute(f"create temp macro min_cell_size() as {self.min_cell_size}")

    def has_rows(self, mart: str) -> bool:
        return mart in self.names and bool(self.rows(f"select 1 from {identifier(mart)} limit 1"))

    def rows(self, query: str) -> list[Row]:
        result = self.connection.execute(query)
        columns = [column[0] for column in result.description]
        return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]

    def define(self, name: str, query: str) -> None:
        """Keep a query's rows for later queries, in memory."""
        self.connection.execute(f"create temp table if not exists {name} as {query}")


@contextmanager
def open_marts(database: Path) -> Iterator[Marts]:
    with duckdb.connect(database, read_only=True, config={**OFFLINE}) as connection:
        yield Marts(connection)
