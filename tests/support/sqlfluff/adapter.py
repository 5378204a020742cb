"""Stands in for dbt's `adapter` while sqlfluff renders a model."""

from jinja2 import pass_context


@pass_context
def dispatch(context, name, namespace):
    if name == "array_fold":
        # sqlfluff cannot parse DuckDB's lambdas of two parameters.
        return lambda *arguments: f"array_fold({', '.join(arguments)})"
    return context[f"default__{name}"]
