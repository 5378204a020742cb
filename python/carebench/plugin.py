"""The dbt-duckdb plugin: places the work database, and lets dbt's hooks call Python."""

import atexit
import gc
import json
import logging
import os
from collections.abc import Callable
from functools import partial
from typing import Any, override

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.events.logging import AdapterLogger
from dbt_common.exceptions import DbtRuntimeError
from duckdb.sqltypes import BOOLEAN, VARCHAR

from carebench.errors import BuildError
from carebench.folders import Folders
from carebench.publish import destination
from carebench.publish.completion import complete, copy_to_server
from carebench.publish.marts import Mart, publish
from carebench.publish.postgres import Server
from carebench.publish.summary import summarise
from carebench.settings import Settings
from carebench.sql import OFFLINE, Connection
from carebench.work import (
    check_schemas,
    check_work_database,
    is_work_database,
    limit_memory,
    record_build,
)


class DbtLog(logging.Handler):
    """Forwards the package's log to dbt's console and log file."""

    @override
    def emit(self, record: logging.LogRecord) -> None:
        log = AdapterLogger("carebench")
        write = log.warning if record.levelno >= logging.WARNING else log.info
        write("{}", record.getMessage())


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        # dbt runs models side by side, and BLAS threads that wait for a busy core slow a fit
        # several times over. NumPy reads this when a model first imports it.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Another project's profile leaves this out, and its database stays as it set it up.
        self.uses_work_database = plugin_config.get("use_work_database", False)
        # Imports make millions of lasting objects, which the collector would keep visiting.
        gc.freeze()
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        logger = logging.getLogger("carebench")
        logger.handlers = [DbtLog()]
        logger.setLevel(logging.INFO)
        logger.propagate = False

    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        if not self.uses_work_database:
            return
        config.update(OFFLINE)
        try:
            folders = Folders.from_environment()
            folders.prepare()
            check_work_database(folders.database, config)
        except BuildError as error:
            raise DbtRuntimeError(str(error)) from None
        creds.path = str(folders.database)

    def configure_connection(self, conn: Connection) -> None:
        if self.uses_work_database:
            conn.execute("set global timezone = 'UTC'")
        for step in (setting_names, start_build, finish_build, complete_publication):
            conn.create_function(
                f"carebench_{step.__name__}",
                _as_sql_function(partial(step, conn)),
                [VARCHAR, BOOLEAN],
                VARCHAR,
                side_effects=True,
            )


def setting_names(connection: Connection, folders: Folders, request: None) -> list[str]:
    return list(Settings.model_fields)


def start_build(connection: Connection, folders: Folders, given: dict[str, Any]) -> None:
    settings = Settings.from_vars(given)
    folders.prepare()
    destination.check(folders.out)
    if folders.is_demo:
        destination.check_takes_demo(folders.out)
    if server := Server.from_environment():
        server.check(is_demo=folders.is_demo)
    with connection.cursor() as cursor:
        check_schemas(cursor)
        # The limit holds for a host project's models too, so there it must be asked for.
        if is_work_database(cursor, folders.database) or "memory_limit_gb" in given:
            limit_memory(cursor, settings)
        record_build(cursor, settings, is_demo=folders.is_demo)


def finish_build(connection: Connection, folders: Folders, marts: list[dict[str, Any]]) -> str:
    with connection.cursor() as cursor:
        published = publish(cursor, [Mart(**mart) for mart in marts], folders.out)
        summary = summarise(cursor, folders, published)
    return "\n  ".join([summary, *copy_to_server(folders.out)])


def complete_publication(connection: Connection, folders: Folders, request: None) -> str:
    return complete(folders.out)


def _as_sql_function(step: Callable[[Folders, Any], object]) -> Callable[[str, bool], str]:
    """JSON in, JSON out. An error travels as a value, so that dbt shows it with no traceback."""

    def call(request: str, has_tables: bool) -> str:
        try:
            folders = Folders.from_environment(has_tables=has_tables)
            return json.dumps({"result": step(folders, json.loads(request))})
        except BuildError as error:
            return json.dumps({"error": str(error)})

    return call
