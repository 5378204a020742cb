"""Writes the marts as `marts.duckdb`, `parquet/`, the pages and, if headline, `history/`."""

import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import duckdb

from carebench.errors import BuildError
from carebench.pages import write_pages
from carebench.publish import destination
from carebench.publish.destination import BUILD_KEY, DATABASE, HISTORY, PARQUET
from carebench.sql import Connection, identifier, literal
from carebench.work import FORMAT_VERSION

DEMO_MARK = "DEMO DATA, simulated. "

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mart:
    name: str
    relation: str
    description: str
    columns: dict[str, str]
    is_patient_level: bool
    is_headline: bool = False


def publish(connection: Connection, marts: list[Mart], out: Path) -> list[Mart]:
    """Publish the marts that the settings allow, and return them."""
    [(with_patients,)] = connection.sql(
        "select publish_patient_level from build.settings"
    ).fetchall()
    marts = [mart for mart in marts if with_patients or not mart.is_patient_level]
    log.info("Publishing %d marts", len(marts))
    try:
        with destination.lock(out):
            with destination.staging(out) as staging:
                _write(connection, marts, staging)
            destination.move_into_place(out)
    except (OSError, duckdb.Error) as error:
        raise BuildError(
            f"Could not write to {out}: {error}. The last publication is untouched."
        ) from None
    return marts


def _write(connection: Connection, marts: list[Mart], folder: Path) -> None:
    [(build_id, built_at, is_demo, keeps_history)] = connection.sql(
        "select build_id, built_at, is_demo, keep_history from build.run, build.settings"
    ).fetchall()
    stamp = {BUILD_KEY: build_id, "format_version": FORMAT_VERSION, "is_demo": str(is_demo).lower()}
    copies = {folder / PARQUET: {mart.name: f"from {mart.relation}" for mart in marts}}
    if keeps_history and not is_demo:
        copies[folder / HISTORY / f"{built_at:%Y-%m-%d}_{build_id}"] = {
            mart.name: "from (select build_id, built_at from build.run) "
            f"{'natural' if 'build_id' in mart.columns else 'cross'} join {mart.relation}"
            for mart in marts
            if mart.is_headline
        }
    # Comments and pages are written on one core, so Parquet takes the others meanwhile.
    with connection.cursor() as cursor, ThreadPoolExecutor(1) as pool:
        written = [pool.submit(_write_parquet, cursor, *copy, stamp) for copy in copies.items()]
        _write_database(connection, marts, folder / DATABASE, DEMO_MARK if is_demo else "")
        write_pages(folder / DATABASE, folder)
        for future in written:
            future.result()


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
    connection: Connection, folder: Path, queries: dict[str, str], stamp: dict[str, object]
) -> None:
    folder.mkdir(parents=True)
    metadata = ", ".join(f"{key}: {literal(value)}" for key, value in stamp.items())
    for name, query in queries.items():
        connection.execute(
            f"copy ({query}) to {literal(folder / f'{name}.parquet')} "
            f"(format parquet, kv_metadata {{{metadata}}})"
        )
