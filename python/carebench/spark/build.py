"""A build on Spark from start to end: intake, the gate, then the models."""

import json
import re
from collections.abc import Iterator, Mapping

from carebench.errors import BuildError
from carebench.intake.declarations import declared_feeds
from carebench.publish.summary import describe_adjustments
from carebench.settings import Settings
from carebench.spark import FEEDS
from carebench.spark.accounts import Account, account
from carebench.spark.dialect import constant_rows, translate
from carebench.spark.rows import column_warnings, marked_rows
from carebench.spark.session import Session, SparkError

ISSUES = """struct(
    feed text, file_name text, column_name text, rule text, action text, row_count bigint
)[]"""


def read_tables(
    session: Session, tables: Mapping[str, str], definitions: Mapping[str, str], settings: Settings
) -> Iterator[str]:
    """Fill the work schema, and yield lines for the console. Raises what should stop the build."""
    work = session.work_schema
    feeds = [feed for feed in declared_feeds() if feed.name in FEEDS]
    session.execute(f"create schema if not exists {work}")
    queries = []
    for feed in feeds:
        table = tables.get(feed.name)
        kinds = _kinds(session, table)
        queries.append(marked_rows(feed, table, kinds, work, settings.time_zone.key))
        yield from (f"  Warning: {line}" for line in column_warnings(feed, table, kinds))
    for name, query in definitions.items():
        session.replace_table(f"{work}.{name}", query)

    accounts = []
    for feed, query in zip(feeds, queries, strict=True):
        session.replace_table(f"{work}.intake_{feed.name}", query)
        session.execute(
            f"create or replace view {work}.feeds_{feed.name} as "
            f"select {', '.join(feed.value_columns)} from {work}.intake_{feed.name} "
            "where _action is null"
        )
        if feed.name in tables:
            accounts.append(account(session, feed, tables[feed.name]))
            yield from accounts[-1].lines()

    problems = [line for each in accounts for line in each.problems(settings.max_rejected_rate)]
    if not accounts[0].actions["kept"]:
        problems.append(f"{tables['encounters']} has no stay that can be used.")
    for each in (each for each in accounts[1:] if not each.actions["kept"]):
        yield f"  Warning: {each.feed} was given, but has no row that was kept."
    for notice in (notice for feed in feeds for notice in feed.notices):
        for (message,) in session.rows(translate(notice.query, work)):
            if notice.level == "stop":
                problems.append(message)
            else:
                yield f"  Warning: {message}"
    if problems:
        where = f"Each row of {work}.intake_<feed> that was not kept has its reason in _rule."
        raise BuildError("\n".join(["The input cannot be used.", *problems, where]))
    _store_issues(session, accounts)


def build_marts(session: Session) -> Iterator[str]:
    session.run_models()
    yield from describe_adjustments(
        session.rows(
            "select feed, row_count, action, reason, horizon_hours "
            f"from {session.schema}.ews_adjustments order by feed, action, reason, horizon_hours"
        )
    )
    yield f"Built the early warning marts in the schema {session.schema}."


def _kinds(session: Session, table: str | None) -> dict[str, str]:
    try:
        columns = session.rows(f"describe query select * from {table}") if table else []
    except SparkError as error:
        raise BuildError(f"Cannot read {table}. {error}") from None
    return {name: re.split(r"\W", kind)[0] for name, kind, _ in columns}


def _store_issues(session: Session, accounts: list[Account]) -> None:
    rows = [
        {"feed": each.feed, "file_name": each.table, "column_name": column or None}
        | {"rule": rule, "action": action, "row_count": count}
        for each in accounts
        for (action, rule, column), count in each.issues.items()
    ]
    session.execute(f"create schema if not exists {session.schema}")
    session.replace_table(f"{session.schema}.data_issues", constant_rows(json.dumps(rows), ISSUES))
