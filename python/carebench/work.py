"""The work database: getting it ready, and recording which build it holds."""

import hashlib
import json
import platform
import re
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any
from uuid import uuid7

import duckdb

from carebench.errors import BuildError
from carebench.settings import Settings
from carebench.sql import Connection

FORMAT_VERSION = 1
"""Rises when a published mart or column is removed, renamed or changes its meaning."""


def check_work_database(path: Path, config: dict[str, Any]) -> None:
    """Refuse one that is in use. Discard one that is damaged, since a build remakes all of it."""
    try:
        duckdb.connect(path, config=config).close()
    except duckdb.Error as error:
        if re.search("lock on file|already open|another process", str(error)):
            raise BuildError(
                f"Another build or tool has {path} open. Wait for it or close it, then build again."
            ) from None
        for file in path.parent.glob(f"{path.name}*"):
            if file.is_file():
                file.unlink()


def is_work_database(connection: Connection, path: Path) -> bool:
    """False in another project's database."""
    query = "from duckdb_databases() where database_name = current_database() and path = ?"
    return bool(connection.execute(query, [str(path)]).fetchall())


def limit_memory(connection: Connection, settings: Settings) -> None:
    connection.execute(f"set global memory_limit = '{settings.memory_limit_gb}GB'")


def check_schemas(connection: Connection) -> None:
    """In another project's database, refuse to replace a schema that no build has made."""
    tables = connection.sql(
        "select table_schema, table_name from information_schema.tables "
        "where table_catalog = current_database() and table_schema in ('build', 'intake', 'feeds')"
    ).fetchall()
    if tables and not {("build", "run"), ("build", "settings")} <= {*tables}:
        raise BuildError(
            f"This database has a schema called {min(tables)[0]}, which a build would replace. "
            "Rename it: carebench keeps build, intake and feeds for itself."
        )


def record_build(connection: Connection, settings: Settings, *, is_demo: bool) -> None:
    """Create `build.settings` and `build.run`, each with one row."""
    connection.execute("create schema if not exists build")
    settings.store(connection, "build.settings")
    connection.execute(
        """
        create or replace table build.run as select
            ? as build_id, now() at time zone 'UTC' as built_at, ? as version,
            ?::bigint as format_version, ? as libraries, ? as code_digest,
            ? as is_demo, ? as settings
        """,
        [
            str(uuid7()),
            version("carebench"),
            FORMAT_VERSION,
            json.dumps(_libraries()),
            _code_digest(),
            is_demo,
            settings.model_dump_json(),
        ],
    )


def _code_digest() -> str:
    """It tells an edited checkout from the release whose version it still has."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()


@cache
def _libraries() -> dict[str, str]:
    needed = [line for line in requires("carebench") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in needed]
    return {"python": platform.python_version()} | {name: version(name) for name in names}
