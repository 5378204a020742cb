"""What a first look at a folder found."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from carebench.drafts.mapping import Draft
from carebench.intake.accounts import NO_FEED
from carebench.intake.declarations import declared_feeds
from carebench.intake.load import NO_FEED_FOUND
from carebench.names import snake
from carebench.sql import Connection


def has_config(folder: Path) -> bool:
    stems = {"mapping", *(feed.name for feed in declared_feeds() if feed.kind == "seed")}
    return any(snake(path.name.partition(".")[0]) in stems for path in folder.iterdir())


def describe_survey(connection: Connection, drafts: Sequence[Draft]) -> Iterator[str]:
    """A line for each file of the last load: recognised, drafted, unknown or at fault."""
    files = connection.sql("""
        select file_name, string_agg(distinct feed, ' and ' order by feed)
        from intake.files where not is_shipped group by all order by all
    """).fetchall()
    drafted = {name for draft in drafts for name in draft.files}
    for name, feeds in files:
        if feeds != NO_FEED:
            yield f"  {name}: recognised as {feeds}"
        elif name not in drafted:
            yield f"  {name}: not recognised, and it gives no clue"
    for draft in drafts:
        lacking = f", but no column was found for {'; '.join(draft.lacking)}" * bool(draft.lacking)
        yield f"  {', '.join(draft.files)}: could be {draft.guess.feed.name}{lacking}"
    for (message,) in connection.sql(
        "select message from intake.notices where level = 'stop'"
    ).fetchall():
        if message.partition(": ")[0] not in drafted and not message.startswith(NO_FEED_FOUND):
            yield f"  {message}"
