"""Decides which feeds a sheet serves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from carebench.intake.aliases import everyday_names
from carebench.intake.declarations import Feed
from carebench.intake.mappings import Entry, matches, sql_names
from carebench.intake.readers import is_readable
from carebench.intake.sheets import Sheet
from carebench.names import loose, snake

BY_HEADER = Entry(files=["*"])


@dataclass(frozen=True)
class Router:
    feeds: Sequence[Feed]
    user: dict[str, list[Entry]]
    shipped: dict[str, list[Entry]]

    @property
    def user_entries(self) -> list[tuple[Feed, Entry]]:
        return [(feed, entry) for feed in self.feeds for entry in self.user[feed.name]]

    @cached_property
    def vocabulary(self) -> set[str]:
        """Every name that a header could usefully hold."""
        names = [name for feed in self.feeds for name in feed.columns]
        names += [alias for name in names for alias in everyday_names(name)]
        for entries in (*self.user.values(), *self.shipped.values()):
            for entry in entries:
                names += entry.headers + sql_names([*entry.expressions, entry.query or ""])
        return {*map(loose, names)} - {""}

    def stated_header(self, file_name: str) -> list[str]:
        """The column names that a mapping gives for a file that has no header."""
        for _, entry in self.user_entries:
            if entry.names and any(matches(file_name, glob) for glob in entry.globs):
                return entry.names
        return []

    def routes(self, sheet: Sheet) -> Iterator[tuple[Feed, Entry]]:
        """For each feed: the user's entries, else a shipped layout, else the file's name."""
        header = {*map(loose, sheet.header)}
        named = self._named_feed(sheet.name, header)
        is_mapped = any(
            matches(sheet.name, glob) for _, entry in self.user_entries for glob in entry.globs
        )
        mapped = {feed.name: self._entries(feed, sheet) for feed in self.feeds}
        for feed in self.feeds:
            entries = mapped[feed.name]
            is_named = not entries and feed is named and not self._is_queried(feed, sheet)
            # A name is only a coincidence where a mapping has another use for the file.
            if is_named and (_fit(feed, header) or not (is_mapped or any(mapped.values()))):
                entries = [BY_HEADER]
            yield from ((feed, entry) for entry in entries)

    def _entries(self, feed: Feed, sheet: Sheet) -> list[Entry]:
        own = [entry for entry in self.user[feed.name] if entry.takes(sheet.name, sheet.header)]
        if own or self._is_queried(feed, sheet):
            shipped = self._shipped(feed, sheet)
            return [_with_layout(feed, entry, shipped) for entry in own]
        return self._shipped(feed, sheet)

    def _shipped(self, feed: Feed, sheet: Sheet) -> list[Entry]:
        return [e for e in self.shipped[feed.name] if e.takes(sheet.name, sheet.header)][:1]

    def _is_queried(self, feed: Feed, sheet: Sheet) -> bool:
        globs = (glob for entry in self.user[feed.name] for glob in entry.tables.values())
        return any(matches(sheet.name, glob) for glob in globs)

    def _named_feed(self, name: str, header: set[str]) -> Feed | None:
        """The feed whose name the file's starts with, or whose folder it is in.

        Within a workbook or archive, a sheet's or member's name counts too, if it fits better.
        """
        top, *inner = PurePosixPath(name).parts
        if not is_readable(top):
            return next((feed for feed in self.feeds if snake(top) == feed.name), None)
        named = [
            max(feeds, key=lambda feed: len(feed.name))
            for part in (top, *inner)
            if (feeds := [feed for feed in self.feeds if snake(part).startswith(feed.name)])
        ]
        return max(named, key=lambda feed: _fit(feed, header), default=None)


def _fit(feed: Feed, header: set[str]) -> int:
    """How many of the feed's columns the header has, or 0 if it lacks one that is required."""
    names = {name for name in feed.columns if loose(name) in header}
    return 0 if feed.lacking(names) else len(names)


def _with_layout(feed: Feed, entry: Entry, shipped: Sequence[Entry]) -> Entry:
    """An entry that could not map the file alone adjusts the layout that knows the file."""
    if entry.query or not shipped or not feed.lacking({*map(snake, entry.columns)}):
        return entry
    changes = entry.model_dump(exclude_unset=True, exclude={"headers"})
    return shipped[0].model_copy(update=changes | {"columns": shipped[0].columns | entry.columns})
