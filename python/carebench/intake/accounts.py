"""The accounts of a build: for each file, read = kept + skipped + rejected."""

from collections.abc import Iterator, Sequence

from carebench.intake.declarations import Feed
from carebench.sql import Connection, literal

NO_FEED = "none"


def write_accounts(connection: Connection, feeds: Sequence[Feed]) -> None:
    """Create `intake.file_counts` and `intake.issues`."""
    tallies = " union all ".join(
        f"select {literal(feed.name)} as feed, _file as file_name, _action, _rule, _column, "
        f"_blanked, count(*) as row_count from intake.{feed.name} group by all"
        for feed in feeds
    )
    connection.execute(f"""
        create temp table tallies as
        select * from ({tallies})
        semi join (from intake.files where not is_shipped) using (feed, file_name);

        create table intake.file_counts as
        select
            feed, file_name, sha256,
            coalesce(sum(row_count), 0)::bigint as read_count,
            coalesce(sum(row_count) filter (_action is null), 0)::bigint as kept_count,
            coalesce(sum(row_count) filter (_action = 'skipped'), 0)::bigint as skipped_count,
            coalesce(sum(row_count) filter (_action = 'rejected'), 0)::bigint as rejected_count
        from (select distinct feed, file_name, sha256 from intake.files
            where feed <> '{NO_FEED}' and not is_shipped)
        left join tallies using (feed, file_name)
        group by all;

        create table intake.issues as
        select feed, file_name, column_name, rule, action, sum(row_count)::bigint as row_count
        from (
            select
                feed, file_name, _column as column_name, _rule as rule, _action as action, row_count
            from tallies where _action is not null
            union all
            select
                feed, file_name, split_part(cell, ':', 2), split_part(cell, ':', 1), 'blanked',
                row_count
            from tallies, unnest(string_split(_blanked, ',')) as cells (cell)
            where _action is null
            union all
            select feed, file_name, null, 'no_feed_takes_this_file', 'ignored', 0
            from intake.files where feed = '{NO_FEED}'
        )
        group by all;

        drop table tallies
    """)


def describe(connection: Connection) -> Iterator[str]:
    """The accounts and warnings, as lines for the console."""
    yield from describe_counts(connection)
    unused = connection.sql(f"select file_name from intake.issues where feed = '{NO_FEED}'")
    for (file_name,) in sorted(unused.fetchall()):
        yield f"  Not used: {file_name}. No feed's name, known layout or mapping takes it."
    warnings = connection.sql("select message from intake.notices where level = 'warning'")
    yield from (f"  Warning: {message}" for (message,) in warnings.fetchall())


def describe_counts(connection: Connection, only_feed: str | None = None) -> Iterator[str]:
    files = connection.execute(
        """
        select feed, file_name, read_count, kept_count, skipped_count, rejected_count
        from intake.file_counts where feed = coalesce(?, feed) order by feed, file_name
    """,
        [only_feed],
    ).fetchall()
    for feed, file_name, read, kept, skipped, rejected in files:
        yield (
            f"  {feed} <- {file_name}: {read:,} read = "
            f"{kept:,} kept + {skipped:,} skipped + {rejected:,} rejected"
        )
        yield from (f"      {line}" for line in describe_issues(connection, feed, file_name))


def describe_issues(connection: Connection, feed: str, file_name: str) -> Iterator[str]:
    issues = connection.execute(
        "select action, rule, column_name, row_count from intake.issues "
        "where feed = ? and file_name = ? order by action, row_count desc, rule, column_name",
        [feed, file_name],
    ).fetchall()
    for action, rule, column, count in issues:
        yield f"{count:,} {action}: {rule.replace('_', ' ')}" + (f" ({column})" if column else "")


def describe_losses(connection: Connection, *, with_skipped: bool) -> Iterator[str]:
    """The rows that were rejected, or also skipped, and the values that were blanked."""
    files = connection.sql("select feed, file_name from intake.file_counts order by all")
    for feed, file_name in files.fetchall():
        for line in describe_issues(connection, feed, file_name):
            if with_skipped or " skipped: " not in line:
                yield f"{file_name}: {line}"


def describe_rejections(connection: Connection, limit: int = 10) -> Iterator[str]:
    """Where the first rejected rows of each file and rule are."""
    feeds = connection.sql("select distinct feed from intake.issues where action = 'rejected'")
    for (feed,) in sorted(feeds.fetchall()):
        places = connection.sql(
            f"select _file, _rule, min(_line, {limit}), count(*) from intake.{feed} "
            "where _action = 'rejected' group by all order by all"
        )
        for file_name, rule, lines, count in places.fetchall():
            yield (
                f"  Rejected in {file_name}, {rule.replace('_', ' ')}: "
                f"line{'s' * (count > 1)} {', '.join(map(str, lines))}"
                + (f" and {count - limit:,} more" if count > limit else "")
            )
