"""The gate: Great Expectations judges each feed as a whole, after SQL has marked its rows.

A suite sees each column's extremes or distinct levels, not every row. That decides ranges, levels
and blanks exactly, and its memory does not grow with the feed.
"""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import pandas as pd
import pyarrow as pa

from carebench.intake.accounts import describe_counts, describe_issues
from carebench.intake.declarations import Column, Feed
from carebench.intake.load import loaded_feeds
from carebench.intake.sheets import NOTE
from carebench.settings import Settings
from carebench.sql import Connection, identifier

MAX_BLANKED_RATE = 0.5
FREE_NOTES = 10
RESULTS = pa.schema(
    {"feed": pa.string(), "expectation": pa.string(), "is_met": pa.bool_(), "message": pa.string()}
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Check:
    """An expectation, by its class name, on some values, and what to say if they fail it."""

    name: str
    values: list[Any]
    expectation: str
    arguments: dict[str, Any]
    message: str


def validate(connection: Connection, settings: Settings) -> pa.Table:
    """The result of every expectation on every feed that was given."""
    if connection.sql("from intake.notices where level = 'stop'").fetchall():
        return RESULTS.empty_table()
    given = {name for (name,) in connection.sql("select feed from intake.file_counts").fetchall()}
    log.info("Validating %s", ", ".join(sorted(given)))
    feeds = [feed for feed in loaded_feeds(connection) if feed.name in given]
    checks = [
        (feed.name, check)
        for feed in feeds
        for check in (*_row_checks(connection, feed, settings), *_column_checks(connection, feed))
    ]
    checks += _kept_checks(connection, [feed for feed in feeds if feed.kind != "seed"])
    failures = run_checks([check for _, check in checks])
    return pa.Table.from_pylist(
        [
            {"feed": feed, "expectation": check.name, "is_met": not failure, "message": failure}
            for (feed, check), failure in zip(checks, failures, strict=True)
        ],
        RESULTS,
    )


@contextmanager
def importing_meanwhile() -> Iterator[None]:
    """Great Expectations takes seconds to import, and reading files mostly waits on native code."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(_great_expectations)
        yield


def _great_expectations() -> ModuleType:
    os.environ["GX_ANALYTICS_ENABLED"] = "false"
    logging.getLogger("great_expectations").propagate = False
    return import_module("great_expectations")


def run_checks(checks: list[Check]) -> list[str | None]:
    """For each check, None if it passed, else a message. A check that crashes has not passed."""
    gx = _great_expectations()
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    # Repeating a column's values to a common length changes no expectation's verdict.
    height = max(len(check.values) for check in checks)
    frame = pd.DataFrame(
        {str(i): (check.values * height)[:height] for i, check in enumerate(checks)}
    )
    batch = (
        context.data_sources.add_pandas("intake")
        .add_dataframe_asset("feeds")
        .add_batch_definition_whole_dataframe("all")
        .get_batch({"dataframe": frame})
    )
    suite = gx.ExpectationSuite(
        "feeds",
        [
            getattr(gx.expectations, check.expectation)(column=str(i), **check.arguments)
            for i, check in enumerate(checks)
        ],
    )
    results = batch.validate(suite, result_format="BOOLEAN_ONLY").results
    by_column = {r.expectation_config.kwargs["column"]: r for r in results if r.expectation_config}
    return [_failure(check, by_column.get(str(i))) for i, check in enumerate(checks)]


def _failure(check: Check, result: Any) -> str | None:
    if result is None or _crashed(result.exception_info):
        return f"The check on {check.name} failed to run, so the data is not known to be valid."
    return None if result.success else check.message


def _crashed(info: dict[str, Any]) -> bool:
    """Great Expectations reports an exception either at the top level or under each metric."""
    return bool(info.get("raised_exception", bool(info)))


def _between(name: str, values: list[Any], low: Any, high: Any, message: str) -> Check:
    bounds = {"min_value": low, "max_value": high}
    return Check(name, values, "ExpectColumnValuesToBeBetween", bounds, message)


def _kept_checks(connection: Connection, feeds: list[Feed]) -> Iterator[tuple[str, Check]]:
    """An empty export must not replace a publication. Lookups count only where they are alone."""
    names = [f.name for f in feeds if f.kind == "facts"] or [feed.name for feed in feeds]
    [(read, kept)] = connection.execute(
        "select sum(read_count), sum(kept_count) from intake.file_counts where feed in ?", [names]
    ).fetchall()
    cause = "every row was skipped or rejected" if read else "no file has a row under its header"
    counts = (line for name in names for line in describe_counts(connection, name))
    message = "\n".join([f"There is nothing to report on: {cause}.", *counts])
    yield names[0], _between("kept rows", [kept], 1, None, message)


def _row_checks(connection: Connection, feed: Feed, settings: Settings) -> Iterator[Check]:
    """Checks on how many rows were rejected and how many values were blanked."""
    files = connection.execute(
        "select file_name, read_count, rejected_count from intake.file_counts "
        "where feed = ? order by file_name",
        [feed.name],
    ).fetchall()
    read, rejected = (sum(file[i] for file in files) for i in (1, 2))
    limit = 0 if feed.kind == "seed" else settings.max_rejected_rate
    causes = "".join(
        f"\n  {name}: {line}"
        for name, _, _ in files
        for line in describe_issues(connection, feed.name, name)
        if " rejected: " in line
    )
    allowance = (
        "a seed may have none" if feed.kind == "seed" else f"max_rejected_rate allows {limit:.2%}"
    )
    yield _between(
        f"{feed.name} rejected rate",
        [rejected / max(read, 1)],
        0,
        limit,
        f"{rejected:,} of {read:,} {feed.name} rows were rejected, and {allowance}.{causes}\n"
        f"After a build, the work database has them: select _file, _line, _rule, _column "
        f"from intake.{feed.name} where _action = 'rejected'",
    )
    notes = connection.execute(
        "select file_name, row_count, read_count from intake.issues "
        "inner join intake.file_counts using (feed, file_name) "
        "where feed = ? and rule = ? order by all",
        [feed.name, NOTE],
    ).fetchall()
    for file_name, count, total in notes:
        yield _between(
            f"{feed.name} notes in {file_name}",
            [count],
            0,
            max(FREE_NOTES, total / 2),
            f"{file_name}: {count:,} of {total:,} rows have all their text in one cell. "
            "Separate their cells as the header's are.",
        )
    blanked = connection.execute(
        "select file_name, column_name, sum(row_count) from intake.issues "
        "where feed = ? and action = 'blanked' group by all order by all",
        [feed.name],
    ).fetchall()
    for file_name, name, count in blanked:
        value = identifier(name) if name in feed.columns else f"attributes['{name}']"
        [(readable, is_constant)] = connection.execute(
            f"select count({value}), min({value}) = max({value}) from intake.{feed.name} "
            "where _file = ? and _action is null",
            [file_name],
        ).fetchall()
        if name in feed.columns and feed.columns[name].type == "yes_no" and is_constant:
            # Where deaths are coded 2 or -1, blanking them would leave one outcome for everyone.
            yield _between(
                f"{feed.name}.{name} coding in {file_name}",
                [count],
                0,
                1,
                f"{file_name}: {count:,} values in {name} are neither yes nor no, and the rest are "
                "all the same. Write them as 1 and 0, or convert them in mapping.yml.",
            )
        yield _between(
            f"{feed.name}.{name} blanked rate in {file_name}",
            [count / (count + readable)],
            0,
            MAX_BLANKED_RATE,
            f"{file_name}: {count:,} of {count + readable:,} values in {name} are unreadable or "
            "out of range. Check the column's unit and spelling, or convert it in mapping.yml.",
        )


def _column_checks(connection: Connection, feed: Feed) -> Iterator[Check]:
    """Checks that the kept rows are what the declaration promises to the models."""
    kept = connection.sql(f"from feeds.{feed.name}")
    types = {name: str(kind) for name, kind in zip(kept.columns, kept.types, strict=True)}
    yield Check(
        f"{feed.name} columns and types",
        [f"{name} {types.get(name)}" for name in feed.columns],
        "ExpectColumnDistinctValuesToEqualSet",
        {"value_set": [f"{name} {column.sql_type}" for name, column in feed.columns.items()]},
        f"{feed.name} does not have its declared columns and types.",
    )
    profiles = [_profile(identifier(name), column) for name, column in feed.columns.items()]
    [row] = kept.aggregate(", ".join(profiles)).fetchall()
    for (name, column), (blank_count, values) in zip(feed.columns.items(), row, strict=True):
        label = f"{feed.name}.{name}"
        if column.required:
            yield _between(f"{label} blanks", [blank_count], 0, 0, f"{label} has blank values.")
        values = [value for value in values or [] if value is not None]
        if values and column.levels:
            levels = {"value_set": list(column.levels)}
            message = f"{label} has unknown levels."
            yield Check(f"{label} levels", values, "ExpectColumnValuesToBeInSet", levels, message)
        elif values:
            message = f"{label} has values out of range."
            yield _between(f"{label} range", values, column.minimum, column.maximum, message)


def _profile(name: str, column: Column) -> str:
    """SQL for a column's count of blanks, and the values that decide its levels or range."""
    values = "null"
    if column.levels:
        values = f"list(distinct {name})"
    elif (column.minimum, column.maximum) != (None, None):
        values = f"[min({name}), max({name})]::double[]"
    return f"row(count(*) - count({name}), {values})"
