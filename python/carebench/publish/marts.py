"""Copies the marts to `marts.duckdb` and `parquet/`: everything is staged, then renamed."""

import logging
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import duckdb

from carebench.errors import BuildError
from carebench.sql import Connection, identifier, literal

DATABASE = "marts.duckdb"
PARQUET = "parquet"
BUILD_KEY = "carebench_build_id"
DEMO_MARK = "DEMO DATA, simulated. "

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mart:
    name: str
    relation: str
    description: str
    columns: dict[str, str]
    is_patient_level: bool


def check_destination(out: Path) -> None:
    """A build replaces `parquet/` whole, so it must hold nothing of the user's own."""
    for path in sorted((out / PARQUET).glob("[!.]*")):
        if not _is_published(path):
            raise BuildError(
                f"{path} was not written by a build, and publishing would delete it. "
                "Move it, or set CAREBENCH_OUT to another folder."
            )


def publish(connection: Connection, marts: list[Mart], out: Path) -> list[Mart]:
    """Publish the marts that the settings allow, and return them."""
    [(build_id, is_demo, with_patients)] = connection.sql(
        "select build_id, is_demo, publish_patient_level from build.run, build.settings"
    ).fetchall()
    marts = [mart for mart in marts if with_patients or not mart.is_patient_level]
    log.info("Publishing %d marts", len(marts))
    staging = out / ".staging"
    shutil.rmtree(staging, ignore_errors=True)
    try:
        (staging / PARQUET).mkdir(parents=True)
        _write_database(connection, marts, staging / DATABASE, DEMO_MARK if is_demo else "")
        _write_parquet(connection, marts, staging / PARQUET, build_id, is_demo)
        _flush(staging)
        check_destination(out)
        _move_into_place(staging, out)
    except (OSError, duckdb.Error) as error:
        raise BuildError(
            f"Could not publish to {out}: {error}. The last publication is untouched."
        ) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return marts


def _write_database(connection: Connection, marts: list[Mart], path: Path, mark: str) -> None:
    # BI drivers lag behind DuckDB, and cannot open its newest format.
    connection.execute(f"attach {literal(path)} as published (storage_version 'v1.0.0')")
    statements = []
    for mart in marts:
        table = f"published.main.{identifier(mart.name)}"
        statements.append(f"create table {table} as from {mart.relation}")
        statements.append(f"comment on table {table} is {literal(mark + mart.description)}")
        statements += [
            f"comment on column {table}.{identifier(column)} is "
            + literal(mart.columns.get(column, "An attribute, as given in the input."))
            for column in connection.sql(f"from {mart.relation}").columns
        ]
    connection.execute(";".join(["begin", *statements, "commit", "checkpoint published"]))
    connection.execute("detach published")


def _write_parquet(
    connection: Connection, marts: list[Mart], folder: Path, build_id: str, is_demo: bool
) -> None:
    metadata = f"{{{BUILD_KEY}: {literal(build_id)}, is_demo: '{str(is_demo).lower()}'}}"
    for mart in marts:
        connection.execute(
            f"copy (from {mart.relation}) to {literal(folder / f'{mart.name}.parquet')} "
            f"(format parquet, kv_metadata {metadata})"
        )


def _flush(folder: Path) -> None:
    """Force the files to disk, so that a power cut cannot leave a renamed but empty file."""
    for path in folder.rglob("*.*"):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _move_into_place(staging: Path, out: Path) -> None:
    """Rename the Parquet folder, then the database. A failure undoes the renames before it."""
    # DuckDB would replay a log that a BI tool left beside the old file into the new one.
    asides = [name for name in (PARQUET, f"{DATABASE}.wal") if (out / name).exists()]
    moves = [(out / name, staging / f"previous-{name}") for name in asides]
    moves += [(staging / name, out / name) for name in (PARQUET, DATABASE)]
    for done, (source, target) in enumerate(moves):
        try:
            source.replace(target)
        except OSError:
            for original, moved in reversed(moves[:done]):
                moved.replace(original)
            raise


def _is_published(path: Path) -> bool:
    import pyarrow.parquet as pq

    try:
        return BUILD_KEY.encode() in (pq.read_metadata(path).metadata or {})
    except OSError, ValueError:
        return False
