"""Copies the published marts to PostgreSQL in one transaction.

Tables are emptied and refilled, never dropped, so their grants, indexes and dependent views last.
They are emptied by DELETE: TRUNCATE would wait for every reader, and show some of them no rows.
"""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb

from carebench.errors import BuildError
from carebench.sql import OFFLINE, Connection, identifier

if TYPE_CHECKING:
    from adbc_driver_manager.dbapi import Cursor

MARK = " [Replaced by each carebench build.]"
"""Ends the comment of each table made here. No table without it is ever changed."""
MAX_NAME_BYTES = 63
LOCK_TIMEOUT = "60s"
TYPES = {
    "VARCHAR": "text",
    "BIGINT": "bigint",
    "INTEGER": "integer",
    "DOUBLE": "double precision",
    "BOOLEAN": "boolean",
    "DATE": "date",
    "TIMESTAMP": "timestamp without time zone",
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    """Named by environment variables, which dbt neither logs nor stores, as it does its vars."""

    url: str = field(repr=False)
    schema: str

    @classmethod
    def from_environment(cls) -> Self | None:
        url = os.environ.get("CAREBENCH_POSTGRES")
        if url is None:
            return None
        if not url.startswith(("postgresql://", "postgres://")):
            raise BuildError("CAREBENCH_POSTGRES must start with postgresql://, or be unset.")
        schema = os.environ.get("CAREBENCH_POSTGRES_SCHEMA", "carebench")
        if not 0 < len(schema.encode()) <= MAX_NAME_BYTES:
            raise BuildError("CAREBENCH_POSTGRES_SCHEMA must be 1 to 63 bytes long, or be unset.")
        return cls(url, schema)

    def check(self, *, is_demo: bool) -> None:
        """Refuse before a build what would be refused after it."""
        with self._transaction(commits=False) as schema:
            schema.check_demo(is_demo=is_demo)

    def publish(self, database: Path) -> str:
        """Make the schema hold what `marts.duckdb` does, and say so."""
        with (
            duckdb.connect(database, read_only=True, config={**OFFLINE}) as marts,
            self._transaction(commits=True) as schema,
        ):
            [(is_demo,)] = marts.sql("select is_demo from builds").fetchall()
            schema.check_demo(is_demo=is_demo)
            comments = dict(marts.sql("select table_name, comment from duckdb_tables()").fetchall())
            log.info("Copying %d marts to PostgreSQL", len(comments))
            for name in sorted(schema.own_tables() - comments.keys()):
                schema.run(f"delete from {schema.table(name)}")
            for name, comment in sorted(comments.items()):
                schema.replace(marts, name, comment)
        return f"PostgreSQL, schema {self.schema}"

    @contextmanager
    def _transaction(self, *, commits: bool) -> Iterator[_Schema]:
        from adbc_driver_postgresql import dbapi

        try:
            connection = dbapi.connect(self.url)
        except dbapi.Error as error:
            raise BuildError(f"Cannot connect to PostgreSQL: {_refusal(error)}.") from None
        try:
            with connection, connection.cursor() as cursor:
                yield _Schema.open(cursor, self.schema)
                if commits:
                    connection.commit()
        except dbapi.Error as error:
            raise BuildError(f"PostgreSQL refused, and is unchanged: {_cause(error)}.") from None


@dataclass(frozen=True)
class _Schema:
    cursor: Cursor
    name: str

    @classmethod
    def open(cls, cursor: Cursor, name: str) -> Self:
        """Wait for any other publication to this schema, and create it if it is missing."""
        schema = cls(cursor, name)
        schema.run(f"set local lock_timeout = '{LOCK_TIMEOUT}'")
        schema.rows(f"select 1 from pg_advisory_xact_lock(hashtext({_text('carebench.' + name)}))")
        # `if not exists` would need the right to create schemas even when this one exists.
        if not schema.rows(f"select 1 from pg_namespace where nspname = {_text(name)}"):
            schema.run(f"create schema {identifier(name)}")
        return schema

    def run(self, statement: str) -> None:
        self.cursor.execute(statement)

    def rows(self, query: str) -> list[Any]:
        return self.cursor.execute(query).fetchall()

    def table(self, name: str) -> str:
        return f"{identifier(self.name)}.{identifier(name)}"

    def own_tables(self) -> set[str]:
        rows = self.rows(
            "select relname::text from pg_class join pg_namespace n on n.oid = relnamespace "
            f"where nspname = {_text(self.name)} and relkind = 'r' "
            f"and right(obj_description(pg_class.oid, 'pg_class'), {len(MARK)}) = {_text(MARK)}"
        )
        return {name for (name,) in rows}

    def check_demo(self, *, is_demo: bool) -> None:
        holds_real = f"select 1 from {self.table('builds')} where not is_demo"
        if is_demo and "builds" in self.own_tables() and self.rows(holds_real):
            raise BuildError(
                f"The PostgreSQL schema {self.name} holds real results, which demo data may not "
                "replace. Name your data folder, or set CAREBENCH_POSTGRES_SCHEMA to another."
            )

    def replace(self, marts: Connection, name: str, comment: str) -> None:
        table = self.table(name)
        described = marts.execute(
            "select column_name, data_type, comment from duckdb_columns() "
            "where table_name = ? and not internal order by column_index",
            [name],
        ).fetchall()
        columns = [(_shortened(column), kind, text) for column, kind, text in described]
        if name not in self.own_tables():
            # This fails, as it should, on a table of someone else's with the same name.
            self.run(f"create table {table} ()")
        self.run(f"delete from {table}")
        self._fit_columns(table, {column: TYPES[kind] for column, kind, _ in columns})
        rows = marts.sql(
            f"from {identifier(name)} as mart ({', '.join(identifier(c) for c, _, _ in columns)})"
        ).to_arrow_reader()
        self.cursor.adbc_ingest(name, rows, mode="append", db_schema_name=self.name)
        self.run(f"comment on table {table} is {_text(comment + MARK)}")
        for column, _, description in columns:
            self.run(f"comment on column {table}.{identifier(column)} is {_text(description)}")
        self.run(f"analyze {table}")

    def _fit_columns(self, table: str, types: dict[str, str]) -> None:
        """Add and retype columns. One that the mart has lost stays, since a view may use it."""
        rows = self.rows(
            "select attname::text, format_type(atttypid, atttypmod) from pg_attribute "
            f"where attrelid = {_text(table)}::regclass and attnum > 0 and not attisdropped"
        )
        present = dict(rows)
        for column, kind in types.items():
            if column not in present:
                self.run(f"alter table {table} add {identifier(column)} {kind}")
            elif present[column] != kind:
                self.run(f"alter table {table} alter {identifier(column)} type {kind} using null")


def _shortened(name: str) -> str:
    """A name as PostgreSQL stores it. An attribute's can be a whole survey question."""
    return name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")


def _text(value: str) -> str:
    """A string constant that reads the same whatever `standard_conforming_strings` is."""
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


def _refusal(error: Exception) -> str:
    """Only the reason. libpq quotes the address, and in a malformed URL that holds the password."""
    if reason := re.search(r"connection to server .* failed: (?:FATAL: +)?(.+)", str(error)):
        return reason[1]
    return (
        "the host in CAREBENCH_POSTGRES is unknown, or the URL is malformed. "
        "In a password, write @ as %40, / as %2F and % as %25"
    )


def _cause(error: Exception) -> str:
    """Only the server's first line. The details after it can quote a row."""
    cause = re.search(r"(?:ERROR|FATAL): +(.+)", str(error))
    return cause[1] if cause else str(error).partition("\n")[0]
