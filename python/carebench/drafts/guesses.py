"""Guesses from a header alone which feeds a file could serve, and with which columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import override

from carebench.intake.aliases import declared_aliases
from carebench.intake.declarations import Feed, declared_feeds
from carebench.names import loose

_COMMON_FEEDS = ("provider_measures", "vitals")
_TYPES = "(varchar|char|int|integer|float|text)"
_TYPE_SUFFIX = re.compile(rf"\s+{_TYPES}(\(\d+\))?$", re.IGNORECASE)


class Vocabulary(frozenset[str]):
    """Column names and their aliases, by which the header row is told from the data."""

    @override
    def __contains__(self, name: object) -> bool:
        names = {str(name), re.sub(rf"{_TYPES}\d*$", "", str(name))}
        return not self.isdisjoint(names) or any(
            re.fullmatch(pattern, own) for pattern in _aliases().values() for own in names
        )


@dataclass(frozen=True)
class Guess:
    feed: Feed
    headers: dict[str, str]
    """The header that each of the feed's columns seems to have."""

    @property
    def lacking(self) -> list[str]:
        return self.feed.lacking({*self.headers})

    @property
    def fit(self) -> tuple[int, ...]:
        """Best is complete, then more required columns found, more of any kind, and common."""
        found = len(self.feed.lacking(set())) - len(self.lacking)
        return not self.lacking, found, len(self.headers), self.feed.name in _COMMON_FEEDS


def guess_feeds(header: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[Guess]:
    """The likeliest feed of facts, and each lookup for which the file has more than a key.

    `columns` holds each feed's column names, with those that seeds add.
    """
    guesses = [Guess(feed, _find(header, columns[feed.name])) for feed in declared_feeds()]
    guesses = [guess for guess in guesses if guess.lacking != guess.feed.lacking(set())]
    facts = [guess for guess in guesses if guess.feed.kind == "facts"]
    lookups = [
        guess
        for guess in guesses
        if guess.feed.kind == "lookup" and not guess.lacking and len(guess.headers) > 1
    ]
    return sorted(facts, key=lambda guess: guess.fit, reverse=True)[:1] + lookups


def _find(header: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """A column's own name, else its alias. Where several headers fit, none is chosen."""
    plain = {cell: loose(_TYPE_SUFFIX.sub("", cell)) for cell in header if loose(cell)}
    found = {}
    for name in names:
        for pattern in filter(None, (re.escape(loose(name)), _aliases().get(name))):
            cells = [cell for cell in plain if re.fullmatch(pattern, plain[cell])]
            if len(cells) == 1:
                found[name] = cells[0]
                break
    # A header with no unit fits two columns. The build settles that by its values.
    return {name: cell for name, cell in found.items() if [*found.values()].count(cell) == 1}


@cache
def _aliases() -> dict[str, str]:
    return {name: aliases.pattern for name, aliases in declared_aliases().items()}
