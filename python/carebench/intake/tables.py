"""A feed's table in the work database: `intake.<feed>` has every row, `feeds.<feed>` the kept."""

from collections.abc import Mapping, Set
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from carebench.intake.cells import Typed
from carebench.intake.columns import Mapped
from carebench.intake.declarations import Feed
from carebench.sql import Connection, identifier, literal


def reset(connection: Connection) -> None:
    """Remove all that an earlier build read, so that a removed file leaves no rows."""
    for schema in ("feeds", "intake"):
        connection.execute(f"drop schema if exists {schema} cascade; create schema {schema}")
    connection.execute("""
        create table intake.files (
            feed varchar, file_name varchar, sha256 varchar, is_fallback boolean, is_shipped boolean
        );
    """)
    connection.execute(Path(__file__).with_name("macros.sql").read_text(encoding="utf-8"))


def create(connection: Connection, feed: Feed) -> None:
    columns = [f"{identifier(name)} {column.sql_type}" for name, column in feed.columns.items()]
    columns += ["attributes map(varchar, varchar)"] * feed.has_attributes
    columns += [f"_{name}_has_sign boolean" for name, c in feed.columns.items() if c.takes_sign]
    connection.execute(f"""
        create table intake.{feed.name} (
            _file varchar, _line bigint, _action varchar, _rule varchar, _column varchar,
            _bad_cell varchar, _blanked varchar, {", ".join(columns)}
        );
        create view feeds.{feed.name} as
        select {", ".join(map(identifier, feed.value_columns))}
        from intake.{feed.name} where _action is null
    """)


def append(
    connection: Connection, feed: Feed, file_name: str, mapped: Mapped, typed: Mapping[str, Typed]
) -> None:
    """Add a sheet's rows. Cells that could not be taken are listed as `<problem>:<column>`."""
    arrays = {"_line": mapped.lines, "_rule": mapped.faults}
    selected = [f"{literal(file_name)} as _file", "_line", "_rule"]
    bad_cells: list[str] = []
    blanked: list[str] = []
    attributes = []
    for position, name in enumerate(
        [n for n in feed.columns if n in typed] + sorted(typed.keys() - feed.columns.keys())
    ):
        cells, value, problem = typed[name], f"value_{position}", f"problem_{position}"
        arrays[value] = cells.values
        column = feed.columns.get(name)
        if column:
            selected.append(f"{value} as {identifier(name)}")
        else:
            attributes.append(f"({literal(name)}, {value})")
        if cells.has_percent_sign is not None:
            arrays[f"_{name}_has_sign"] = cells.has_percent_sign
            selected.append(f"_{name}_has_sign")
        if (problems := _problems(cells, mapped.failures.get(name))) is not None:
            arrays[problem] = problems
            rejects = column and (column.required or column.strict or feed.kind == "seed")
            (bad_cells if rejects else blanked).append(f"{problem} || {literal(':' + name)}")
    if bad_cells:
        selected.append(f"coalesce({', '.join(bad_cells)}) as _bad_cell")
    if blanked:
        selected.append(f"nullif(concat_ws(',', {', '.join(blanked)}), '') as _blanked")
    if feed.has_attributes:
        entries = f"[{', '.join(attributes)}]::struct(key varchar, value varchar)[]"
        filled = f"list_filter({entries}, lambda entry: entry.value is not null)"
        selected.append(f"map_from_entries({filled}) as attributes")
    connection.register("typed_rows", pa.table(arrays))
    connection.execute(
        f"insert into intake.{feed.name} by name select {', '.join(selected)} from typed_rows"
    )
    connection.unregister("typed_rows")


def inherit(connection: Connection, feed: Feed, file_name: str, names: Set[str]) -> None:
    """Give a file's rows the values in these columns of the shipped rows with the same keys."""
    key = f"row({', '.join(feed.key)})"
    for name in map(identifier, names):
        connection.execute(
            f"""
            update intake.{feed.name} set {name} = shipped_value
            from (
                select {key} as shipped_key, {name} as shipped_value from intake.{feed.name}
                where _file in (select file_name from intake.files where is_shipped)
            )
            where _file = ? and {key} = shipped_key
            """,
            [file_name],
        )


def _problems(cells: Typed, failures: pa.ChunkedArray | None) -> pa.ChunkedArray | None:
    if failures is None:
        return cells.problems
    others = pa.scalar(None, pa.string()) if cells.problems is None else cells.problems
    return pc.if_else(failures, "mapping_failed", others)
