"""What a first look at a folder found."""

import textwrap
from collections import Counter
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


def has_feed(connection: Connection) -> bool:
    """Whether the last load recognised any of the user's files."""
    query = f"from intake.files where not is_shipped and feed <> '{NO_FEED}'"
    return bool(connection.sql(query).fetchall())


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
            yield f"  {name}: not recognised, and no column's name is like a feed's"
    for draft in drafts:
        names = "; ".join(
            textwrap.shorten(group, 40, placeholder=" ...") for group in draft.lacking
        )
        lacking = f", but no column was found for {names}" * bool(names)
        yield f"  {', '.join(draft.files)}: could be {draft.guess.feed.name}{lacking}"
    counts = Counter(draft.guess.feed.name for draft in drafts if draft.guess.feed.kind == "facts")
    for feed in (feed for feed, count in counts.items() if count > 1):
        yield f"  Several entries could be {feed}. If they are about the same rows, keep one."
    for (message,) in connection.sql(
        "select message from intake.notices where level = 'stop'"
    ).fetchall():
        if message.partition(": ")[0] not in drafted and not message.startswith(NO_FEED_FOUND):
            yield f"  {message}"
