"""Quoting for SQL that is assembled in Python, and a connection that cannot download."""

import duckdb

type Connection = duckdb.DuckDBPyConnection

OFFLINE = {"autoinstall_known_extensions": "false"}


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
