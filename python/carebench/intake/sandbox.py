"""Evaluates a mapping's SQL over text columns, with no access to files or the network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from carebench.errors import BuildError
from carebench.sql import OFFLINE, Connection, identifier, literal

_BINDING_ERRORS = (
    duckdb.ParserException,
    duckdb.BinderException,
    duckdb.CatalogException,
    duckdb.PermissionException,
)


def open_sandbox(scratch: Path, time_zone: str) -> Connection:
    """An in-memory database of its own: turning off external access is database-wide and final."""
    sandbox = duckdb.connect(
        config={**OFFLINE, "temp_directory": str(scratch), "python_enable_replacements": False}
    )
    for macros in sorted(Path(__file__).with_name("layouts").glob("*.sql")):
        sandbox.execute(macros.read_text(encoding="utf-8"))
    sandbox.execute(f"set global timezone = {literal(time_zone)}")
    sandbox.execute("set enable_external_access = false; set lock_configuration = true")
    return sandbox


def as_text(name: str, kind: pa.DataType) -> str:
    """SQL for a column as text. SAS and pandas store ids as floats: 1234.0 is `1234`."""
    value = identifier(name)
    if pa.types.is_floating(kind):
        return f"""case
            when {value} = floor({value}) and abs({value}) <= 2 ** 53 then {value}::bigint::varchar
            when not isnan({value}) then {value}::varchar
        end"""
    is_bytes = pa.types.is_binary(kind) or pa.types.is_large_binary(kind)
    return f"coalesce(try(decode({value})), {value}::varchar)" if is_bytes else f"{value}::varchar"


def evaluate(
    sandbox: Connection, rows: pa.Table, file_name: str, expressions: Sequence[str]
) -> list[pa.ChunkedArray]:
    """Each expression's value on each row, in a struct that is null where the expression failed.

    DuckDB's errors quote cells, so a failure is counted and never raised.
    """
    selected = ", ".join(f"try(struct_pack(value := ({sql}\n)))" for sql in expressions)
    sandbox.register("_rows", rows)
    try:
        query = f"select {selected} from ({_text_view('_rows', rows, file_name)})"
        return list(_run(sandbox, query).columns)
    finally:
        sandbox.unregister("_rows")


def run_query(
    sandbox: Connection, query: str, tables: Mapping[str, Mapping[str, pa.Table]]
) -> pa.Table:
    """A query's rows, in a fixed order. Each table is the union of its files' rows."""
    with sandbox.cursor() as cursor:
        for table, files in tables.items():
            parts = []
            for position, (file_name, rows) in enumerate(files.items()):
                cursor.register(f"_{table}_{position}", rows)
                parts.append(_text_view(f"_{table}_{position}", rows, file_name))
            union = " union all by name ".join(parts)
            cursor.execute(f"create temp view {identifier(table)} as {union}")
        return _run(cursor, query, is_sorted=True)


def _text_view(source: str, rows: pa.Table, file_name: str) -> str:
    columns = [
        f"{as_text(field.name, field.type)} as {identifier(field.name)}" for field in rows.schema
    ]
    return f"select {', '.join(columns)}, {literal(file_name)} as _file from {identifier(source)}"


def _run(sandbox: Connection, query: str, *, is_sorted: bool = False) -> pa.Table:
    try:
        kinds = [statement.type for statement in sandbox.extract_statements(query)]
        if kinds != [duckdb.StatementType.SELECT]:
            raise BuildError("its mapping must be one SELECT. A PIVOT must list its values.")
        relation = sandbox.sql(query)
        return (relation.order("all") if is_sorted else relation).to_arrow_table()
    except _BINDING_ERRORS as error:
        raise BuildError(f"its mapping is wrong. {str(error).splitlines()[0]}") from None
    except duckdb.Error as error:
        raise BuildError(
            f"its mapping failed on a value ({type(error).__name__}). "
            "Use try_cast() or try() for values that may not convert."
        ) from None
