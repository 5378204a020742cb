"""Feed declarations. Typing, row rules, expectations and the input reference follow from them."""

import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

SQL_TYPES = {
    "text": "VARCHAR",
    "category": "VARCHAR",
    "yes_no": "BOOLEAN",
    "integer": "BIGINT",
    "number": "DOUBLE",
    "percent": "DECIMAL(9,6)",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
}


class Declaration(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Column(Declaration):
    type: Literal[
        "text", "category", "yes_no", "integer", "number", "percent", "date", "timestamp"
    ] = "text"
    description: str
    required: bool = False
    """The file must have this column, and a row with no value in it is not kept."""
    if_blank: Literal["rejected", "skipped"] = "rejected"
    strict: bool = False
    """A bad value rejects the row, as in a required column. Otherwise it is blanked."""
    minimum: float | None = None
    maximum: float | None = None
    may_be_percent: bool = False
    """A number may end in `%`, which is dropped. Rules see it in `_<column>_has_sign`."""
    levels: dict[str, list[str]] = {}
    """A category's levels, each with its other spellings."""
    derive: str | None = None
    """SQL that replaces the value before the rules run."""

    @property
    def sql_type(self) -> str:
        return SQL_TYPES[self.type]

    @property
    def takes_sign(self) -> bool:
        return self.type == "percent" or self.may_be_percent

    @property
    def allowed_values(self) -> str:
        """The levels, or the type and its range, in words."""
        if self.levels:
            return ", ".join(f"`{level}`" for level in self.levels)
        limits = (("from", self.minimum), ("up to", self.maximum))
        return " ".join(
            [self.type.replace("_", "/")]
            + [f"{word} {limit:g}" for word, limit in limits if limit is not None]
        )


class Rule(Declaration):
    """Marks the rows where `when`, SQL over the typed row and `feeds.<other>`, is true."""

    rule: str
    action: Literal["skipped", "rejected"]
    when: str
    description: str
    column: str | None = None
    first: bool = False
    """Runs before cells are judged, for rows that are not data for this job whatever they hold."""


class Notice(Declaration):
    """A query over the marked rows and `intake.settings`. Each row that it returns is a message."""

    level: Literal["warning", "stop", "stop_if_empty"]
    """`stop_if_empty` is a warning unless the build has no rows left to report on."""
    query: str


class Feed(Declaration):
    name: str
    description: str
    kind: Literal["facts", "lookup", "seed"] = "facts"
    key: list[str]
    """SQL expressions, usually column names, that identify a row."""
    on_conflict: Literal["reject", "stop", "keep"] = "reject"
    """For rows with one key and different values. `stop` applies where files disagree."""
    columns: dict[str, Column]
    seeded_columns: str | None = None
    """A query over seeds that gives further columns: a name, and a `Column` as JSON, for each.

    Where a name is declared here too, the keys in the JSON replace the declared ones.
    """
    one_of: list[list[str]] = []
    """Groups of columns. A file needs at least one column of each group."""
    has_attributes: bool = False
    """Further columns are kept as text, in a map called `attributes`."""
    inherits: bool = False
    """In a seed, a column that a user's file lacks keeps the value of the shipped row."""
    names_unused_headers: bool = False
    """Warn of further columns, since one that is optional here could be missed under their name."""
    rules: list[Rule] = []
    notices: list[Notice] = []

    @property
    def value_columns(self) -> list[str]:
        return [*self.columns, *(["attributes"] if self.has_attributes else [])]

    @property
    def uses(self) -> set[str]:
        """The other feeds that this one's SQL reads."""
        return set(re.findall(r"\bfeeds\.(\w+)", self.model_dump_json())) - {self.name}

    def lacking(self, names: set[str]) -> list[str]:
        """The required columns that are not among `names`."""
        groups = [[name] for name, column in self.columns.items() if column.required]
        return [" or ".join(group) for group in groups + self.one_of if names.isdisjoint(group)]


@cache
def declared_feeds() -> tuple[Feed, ...]:
    """Every feed and seed, each after those that it uses."""
    feeds = {
        path.stem: Feed(name=path.stem, **yaml.load(path.read_bytes(), yaml.CSafeLoader))
        for path in sorted(Path(__file__).with_name("feeds").glob("*.yml"))
    }
    order = TopologicalSorter({name: sorted(feed.uses) for name, feed in feeds.items()})
    return tuple(feeds[name] for name in order.static_order())
