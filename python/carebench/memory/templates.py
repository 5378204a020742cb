"""Renders the project's SQL models, with the few dbt functions that they and their macros use."""

import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes

from carebench.folders import PROJECT
from carebench.sql import Connection, identifier

ENVIRONMENT = jinja2.Environment(undefined=jinja2.StrictUndefined, extensions=["jinja2.ext.do"])


class _Returned(Exception):
    """Carries the value of dbt's `return()` out of a macro."""


def renderer(connection: Connection, functions: Mapping[str, Any]) -> Callable[..., str]:
    """A function from a model's path, and any further names, to its SQL."""
    context: dict[str, Any] = {
        "execute": True,
        "adapter": SimpleNamespace(
            quote=identifier, dispatch=lambda name, package: context[f"default__{name}"]
        ),
        "fromjson": json.loads,
        "load_relation": lambda relation: relation,
        "return": _return,
        "run_query": partial(_run_query, connection),
        **functions,
    }
    macros = {name: partial(_call, name, context) for name in _macros()}
    context |= macros | {"carebench": SimpleNamespace(**macros)}
    return lambda path, **names: _template(path).render(context | names)


@cache
def _macros() -> dict[str, nodes.Macro]:
    return {
        macro.name: macro
        for path in sorted((PROJECT / "macros").rglob("*.sql"))
        if path.stem != "materializations"  # Only dbt can parse them.
        for macro in ENVIRONMENT.parse(path.read_text(encoding="utf-8")).find_all(nodes.Macro)
    }


@cache
def _macro_template(name: str) -> jinja2.Template:
    """A macro alone, so that it reaches the others through `_call`, which ends their `return`."""
    return ENVIRONMENT.from_string(nodes.Template([_macros()[name]]))


@cache
def _template(path: Path) -> jinja2.Template:
    return ENVIRONMENT.from_string(path.read_text(encoding="utf-8"))


def _return(value: object) -> NoReturn:
    raise _Returned(value)


def _call(name: str, context: dict[str, Any], /, *arguments: object, **keywords: object) -> object:
    macro = getattr(_macro_template(name).make_module(context), name)
    try:
        return macro(*arguments, **keywords)
    except _Returned as returned:
        return returned.args[0]


def _run_query(connection: Connection, query: str) -> object:
    """The rows in the kind of table that dbt gives to macros."""
    from dbt_common.clients.agate_helper import table_from_data_flat

    rows = connection.sql(query).to_arrow_table()
    return table_from_data_flat(rows.to_pylist(), rows.column_names)
