"""A work database in memory. Asking it for a model builds that model and all that it needs."""

import logging
import runpy
import tempfile
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pyarrow as pa

from carebench.errors import BuildError
from carebench.folders import Folders
from carebench.intake.expectations import validate
from carebench.intake.load import load
from carebench.intake.sheets import Sheet
from carebench.memory.project import model_paths
from carebench.memory.templates import renderer
from carebench.settings import Settings
from carebench.sql import OFFLINE, Connection, identifier
from carebench.work import limit_memory, record_build


class Warehouse:
    def __init__(self, connection: Connection, settings: Settings, scratch: Path) -> None:
        self.connection = connection
        self._settings = settings
        self.scratch = scratch
        self._render = renderer(connection, {"ref": self.ref})
        # `read` and `validate` do the gate's work.
        self._built = {"intake_gate"}
        self._is_fitting = True

    def read(
        self, data: Path | None, config: Path | None = None, given: Mapping[str, Sheet] = {}
    ) -> None:
        """Run intake on a folder's files and on tables. It raises what would stop a build."""
        folders = Folders(data, config or data, self.scratch, self.scratch)
        load(self.connection, folders, self._settings, given)
        _stop_on(self.notices("stop"))

    def notices(self, level: str) -> list[str]:
        rows = self.connection.execute(
            "select message from intake.notices where level = ?", [level]
        )
        return [message for (message,) in rows.fetchall()]

    def validate(self) -> int:
        """Raise unless every expectation is met, and return how many there are."""
        show = warnings.showwarning
        results = validate(self.connection, self._settings).to_pylist()
        if warnings.showwarning is not show:
            # Importing Great Expectations sends all of a program's warnings to a silent logger.
            logging.captureWarnings(False)
        _stop_on([result["message"] for result in results if not result["is_met"]])
        return len(results)

    def provide(self, name: str, rows: pa.Table) -> None:
        """Use these rows as the model, instead of building it."""
        self.connection.from_arrow(rows).create(name)
        self._built.add(name)

    def stop_fitting(self) -> None:
        """Python models that have not run yet will see no rows, like a subject with no data."""
        self._is_fitting = False

    def relation(self, name: str) -> duckdb.DuckDBPyRelation:
        return self.connection.sql(f"from {self.ref(name)}")

    def query(self, path: Path) -> pa.Table:
        """The rows of a SQL file that is written like a model."""
        return self.connection.sql(self._render(path)).to_arrow_table()

    def ref(self, name: str) -> str:
        """dbt's `ref`, except that it builds the model if that is still to do."""
        if name not in self._built:
            path = model_paths()[name]
            (self._run_python if path.suffix == ".py" else self._run_sql)(path)
            self._built.add(name)
        return f"memory.main.{identifier(name)}"

    def _run_sql(self, path: Path) -> None:
        config = {"materialized": "view" if "staging" in path.parent.parts[-2:] else "table"}
        query = self._render(path, config=lambda **given: config.update(given) or "")
        kind = "view" if config["materialized"] == "view" else "table"
        self.connection.execute(f"create {kind} {identifier(path.stem)} as {query}")

    def _run_python(self, path: Path) -> None:
        def ref(name: str) -> duckdb.DuckDBPyRelation:
            rows = self.relation(name)
            return rows if self._is_fitting or name == "stg_settings" else rows.limit(0)

        dbt = SimpleNamespace(ref=ref, config=lambda **given: None)
        self.provide(path.stem, runpy.run_path(str(path))["model"](dbt, self.connection))


@contextmanager
def open_warehouse(settings: Settings) -> Iterator[Warehouse]:
    """What does not fit in memory spills to a private folder, which is removed at the end."""
    with (
        tempfile.TemporaryDirectory(prefix="carebench-") as scratch,
        duckdb.connect(config={**OFFLINE, "temp_directory": f"{scratch}/spill"}) as connection,
    ):
        connection.execute("set global timezone = 'UTC'")
        limit_memory(connection, settings)
        record_build(connection, settings, is_demo=False)
        yield Warehouse(connection, settings, Path(scratch))


def _stop_on(problems: list[str]) -> None:
    if problems:
        raise BuildError("\n".join(["The input cannot be used.", *problems]))
