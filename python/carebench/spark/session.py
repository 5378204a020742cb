"""dbt on Spark: the project in `spark/`, and SQL through the profile's own connection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from dbt.adapters.factory import get_adapter_by_type
from dbt.cli.main import dbtRunner
from dbt_common.exceptions import DbtBaseException

from carebench.errors import BuildError
from carebench.folders import PROJECT

SPARK_PROJECT = PROJECT / "spark"


class SparkError(Exception):
    """Spark could not be reached, or could not run a statement."""


class Session:
    def __init__(self, flags: Sequence[str]) -> None:
        """`flags` choose dbt's profile and folders."""
        self._flags = [f"--project-dir={SPARK_PROJECT}", *flags]
        parsed = dbtRunner().invoke(["parse", "--log-level=none", *self._flags])
        if not parsed.success:
            raise BuildError(str(parsed.exception))
        self._manifest = parsed.result
        if (kind := self._manifest.metadata.adapter_type) != "spark":
            raise BuildError(f"The profile's target has the type {kind}. It must be spark.")
        self._adapter = get_adapter_by_type(kind)
        self.schema: str = self._adapter.config.credentials.schema
        self.work_schema = f"{self.schema}_work"

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with self._connected():
            _, cursor = self._adapter.connections.add_query(sql, auto_begin=False)
            return [tuple(row) for row in cursor.fetchall()]

    def execute(self, sql: str) -> None:
        with self._connected():
            self._adapter.execute(sql)

    def replace_table(self, name: str, query: str) -> None:
        """In two statements, since Parquet tables have no `create or replace`."""
        self.execute(f"drop table if exists {name}")
        self.execute(f"create table {name} as {query}")

    def run_models(self) -> None:
        if not dbtRunner(self._manifest).invoke(["run", "--fail-fast", *self._flags]).success:
            raise SparkError(f"A model failed, so {self.schema} may hold marts of two builds.")

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            with self._adapter.connection_named("intake"):
                yield
        except DbtBaseException as error:
            raise SparkError(str(error)) from None
