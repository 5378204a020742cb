"""Spark SQL from the DuckDB SQL in which intake's rules are written."""

import re

import sqlglot
from sqlglot import exp


def identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def text(value: str) -> str:
    """In hexadecimal, since Spark would expand `${...}` even inside a quoted string."""
    return f"cast(x'{value.encode().hex()}' as string)"


def constant_rows(rows: str, duckdb_type: str) -> str:
    """A query for rows written in JSON, whose type is a list of structs."""
    return f"select inline(from_json({text(rows)}, {text(type_name(duckdb_type))}))"


def type_name(duckdb_type: str) -> str:
    return exp.DataType.build(duckdb_type, dialect="duckdb").sql("spark")


def translate(sql: str, schema: str = "", **columns: str) -> str:
    """`feeds.x` becomes `<schema>.feeds_x`, and each of `columns` stands for its Spark SQL."""

    def convert(node: exp.Expr) -> exp.Expr:
        match node:
            case exp.Table(db="feeds" | "intake" as db, name=name):
                return exp.table_(f"{db}_{name}", schema, alias=node.alias or name)
            case exp.Column(name=name) if name in columns:
                return exp.var(f"({columns[name]})")
            case exp.RegexpFullMatch(this=subject, expression=pattern):
                whole = exp.Literal.string(rf"\A(?:{pattern.name})\z")
                return exp.var(f"regexp_like({spark(subject)}, {spark(whole)})")
            case exp.Bracket(this=items, expressions=[exp.Anonymous(name="list_position") as find]):
                # Spark's `get` counts from 0, and gives NULL for the -1 of a missing item.
                position = f"array_position({', '.join(map(spark, find.expressions))})"
                return exp.var(f"get({spark(items)}, int({position}) - 1)")
            case exp.Anonymous(name="nfc_normalize", expressions=[value]):
                # Spark has no Unicode normalisation.
                return exp.var(spark(value))
            case exp.Literal(arg_key="replacement"):
                return exp.Literal.string(re.sub(r"\\(\d)", r"$\1", node.name))
        return node

    def spark(node: exp.Expr) -> str:
        return node.transform(convert).sql("spark")

    return spark(sqlglot.parse_one(sql, "duckdb"))
