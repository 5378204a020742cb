"""The everyday names that headers give to a feed's columns, and what to say of other headers."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import yaml

from carebench.errors import BuildError
from carebench.intake.declarations import Declaration, Feed
from carebench.names import loose

MIN_IN_ONE_UNIT = 0.99
MAX_NAMED = 8

# Only units that leave a column's meaning alone: `Age (months)` is not `age`.
_PLAIN_UNITS = r"n|count|y(ea)?rs|bpm|(breaths|beats)?/min|mm ?hg|kg/m[2²]|ac?vpu|y/n|yes/no|0/1"
_UNIT = re.compile(rf"(?i)[(\[]({_PLAIN_UNITS})[)\]]$")
# An id, a date, `Surname, Name` or a sentence could be a patient's cell that strayed into a header.
_LIKE_A_NAME = re.compile(r"(?!.*\d{3})(?!(\S+ ){4})[^\W\d][\w %/()\[\]°.-]{0,39}")


class Aliases(Declaration):
    read: list[str] = []
    guess: str | None = None

    @property
    def pattern(self) -> str:
        """Matches every name, in its loose form."""
        return "|".join(filter(None, [*map(loose, self.read), self.guess]))


@cache
def declared_aliases() -> dict[str, Aliases]:
    document = yaml.load(Path(__file__).with_name("aliases.yml").read_bytes(), yaml.CSafeLoader)
    return {name: Aliases(**given) for name, given in document.items()}


def everyday_names(column: str) -> list[str]:
    return declared_aliases().get(column, Aliases()).read


def bare(cell: str) -> str:
    """A header in its loose form, without a plain unit."""
    return loose(_UNIT.sub("", cell))


def find_aliases(feed: Feed, header: Sequence[str], found: Collection[str]) -> dict[str, list[str]]:
    """Each header that stands for a column not yet found, with the columns that it could be."""
    declared = {*map(loose, feed.columns)}
    meanings: dict[str, list[str]] = {}
    for name in feed.columns if feed.kind != "seed" else []:
        for alias in {*map(loose, everyday_names(name))} - declared:
            meanings.setdefault(alias, []).append(name)
    cells = [c for c in header if bare(c) in meanings and {*found}.isdisjoint(meanings[bare(c)])]
    for name in feed.columns:
        if len(rivals := [cell for cell in cells if name in meanings[bare(cell)]]) > 1:
            raise BuildError(
                f'both "{rivals[0]}" and "{rivals[1]}" could be {name}. '
                f"Rename the right one to {name}."
            )
    return {cell: meanings[bare(cell)] for cell in cells}


def settle_unit(feed: Feed, cell: str, names: Sequence[str], values: pa.ChunkedArray) -> str:
    """Of columns that differ only in their unit, the one whose range the values are in."""
    digits = pc.extract_regex(values.cast(pa.string()), r"^(?P<whole>\d{1,9})")
    numbers = pc.struct_field(digits, 0).cast(pa.float64()).drop_null().to_numpy()
    counts = {
        name: ((numbers >= column.minimum) & (numbers <= column.maximum)).sum()
        for name, column in feed.columns.items()
        if name in names
    }
    best = max(names, key=counts.__getitem__)
    if len(numbers) and counts[best] < max(1, MIN_IN_ONE_UNIT * sum(counts.values())):
        raise BuildError(
            f'"{cell}" has no unit, and its values do not settle it. '
            f"Rename it to {' or '.join(names)}, or convert it in mapping.yml."
        )
    return best


def describe_headers(
    feed: Feed, aliased: Mapping[str, str], unused: Sequence[str], found: Collection[str]
) -> Iterator[str]:
    """Which header was read as each column in `aliased`, and which may hold an absent one."""
    if aliased:
        yield "read " + ", ".join(f'"{cell}" as {name}' for name, cell in aliased.items()) + "."
    if unused and feed.names_unused_headers and feed.columns.keys() - found:
        named = [f'"{cell}"' for cell in unused if _LIKE_A_NAME.fullmatch(cell)][:MAX_NAMED]
        more = len(unused) - len(named)
        listed = ", ".join(named) + f" and {more} more" * bool(more) if named else more
        yield (
            f"columns not used: {listed}. If one holds a column of {feed.name}, "
            "give it that name: see docs/feeds.md."
        )
