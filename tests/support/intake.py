"""Runs intake alone, with no dbt, in a fraction of a second."""

from dataclasses import dataclass

import duckdb

from carebench.folders import Folders
from carebench.intake.expectations import validate
from carebench.intake.load import load
from carebench.settings import Settings
from support.files import write_files


@dataclass
class Intake:
    connection: duckdb.DuckDBPyConnection
    settings: Settings

    def rows(self, sql):
        return self.connection.sql(sql).fetchall()

    def kept(self, feed, columns="*"):
        assert not self.problems, self.problems
        return self.rows(f"select {columns} from feeds.{feed} order by all")

    def issues(self, feed):
        """Row counts by `(action, rule)`."""
        assert not self.problems, self.problems
        rows = self.rows(
            f"select action, rule, sum(row_count) from intake.issues where feed = '{feed}' "
            "group by all"
        )
        return {(action, rule): count for action, rule, count in rows}

    @property
    def problems(self):
        """The messages that stop the build before validation, as one text."""
        return self._messages("stop")

    @property
    def warnings(self):
        return self._messages("warning")

    def failures(self):
        """The messages of the expectations that are not met, as one text."""
        results = validate(self.connection, self.settings).to_pylist()
        return "\n".join(result["message"] for result in results if not result["is_met"])

    def _messages(self, level):
        rows = self.rows(f"select message from intake.notices where level = '{level}'")
        return "\n".join(message for (message,) in rows)


def read_folder(data, work, config=None, **settings):
    intake = Intake(duckdb.connect(), Settings.from_vars(settings))
    load(intake.connection, Folders(data, config or data, work, work), intake.settings)
    return intake


def read_files(tmp_path, files, **settings):
    """Write `files` to a new data folder under `tmp_path`, and read it."""
    data = tmp_path / f"data-{len(list(tmp_path.iterdir()))}"
    return read_folder(write_files(data, files), tmp_path, **settings)
