"""Reads a build's published marts."""

from collections.abc import Collection
from pathlib import Path

import duckdb
import pyarrow as pa

from carebench.errors import BuildError
from carebench.publish.destination import DATABASE
from carebench.sql import OFFLINE, identifier
from carebench.work import FORMAT_VERSION


def read_published(folder: Path, names: Collection[str] | None = None) -> dict[str, pa.Table]:
    """The marts with these names, or all. They are of one build, even if another is finishing."""
    path = folder.expanduser() / DATABASE
    if not path.is_file():
        raise BuildError(f"{folder} has no {DATABASE}. Name the output folder of a build.")
    try:
        with duckdb.connect(path, read_only=True, config={**OFFLINE}) as connection:
            [(format_version,)] = connection.sql("select format_version from builds").fetchall()
            if format_version > FORMAT_VERSION:
                raise BuildError(f"{path} was built by a newer carebench. Upgrade this one.")
            return {
                name: connection.sql(f"from {identifier(name)}").to_arrow_table()
                for (name,) in connection.sql("show tables").fetchall()
                if names is None or name in names
            }
    except duckdb.Error as error:
        raise BuildError(f"Cannot read {path}: {str(error).splitlines()[0]}") from None
