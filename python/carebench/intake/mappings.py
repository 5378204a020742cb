"""Mapping entries: which files serve a feed, and how their columns become the feed's."""

import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any, Literal, Self

import yaml
from pydantic import TypeAdapter, ValidationError, model_validator

from carebench.errors import BuildError, explain
from carebench.intake.declarations import Declaration, Feed
from carebench.names import loose
from carebench.settings import Many

_SQL_TOKEN = re.compile(r"""'(?:[^']|'')*'|--[^\n]*|"((?:[^"]|"")+)"|([^\W\d]\w*)""")


class Entry(Declaration):
    files: Many[str] = []
    headers: Many[str] = []
    tables: dict[str, str] = {}
    query: str | None = None
    where: str | None = None
    columns: dict[str, str] = {}
    names: Many[str] = []
    date_order: Literal["mdy", "dmy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    fallback: bool = False

    @model_validator(mode="after")
    def _names_its_files(self) -> Self:
        if bool(self.tables) == bool(self.files or self.headers):
            raise ValueError("give `files` or `headers`, or else `tables` with a `query`")
        if self.tables and not self.query:
            raise ValueError("`tables` needs a `query`")
        return self

    @property
    def expressions(self) -> list[str]:
        return [*self.columns.values(), *filter(None, [self.where])]

    @property
    def globs(self) -> list[str]:
        return [*self.files, *self.tables.values()]

    def takes(self, name: str, header: Sequence[str]) -> bool:
        """Whether this entry takes the sheet, alone."""
        return (
            not self.tables
            and (not self.files or any(matches(name, glob) for glob in self.files))
            and {*map(loose, self.headers)} <= {*map(loose, header)}
        )


class Layout(Entry):
    """A shipped entry. It accounts for every header of its files."""


def matches(name: str, glob: str) -> bool:
    """Whether a glob names the sheet, or the workbook, archive or folder that holds it."""
    path = PurePosixPath(name.casefold())
    pattern = PurePosixPath(glob.casefold().replace("\\", "/"))
    return any(part == pattern or part.full_match(pattern) for part in (path, *path.parents[:-1]))


def sql_names(texts: Sequence[str], *, only_quoted: bool = False) -> list[str]:
    """Everything in some SQL that could be a column's name."""
    names = (
        quoted.replace('""', '"') or ("" if only_quoted else bare)
        for text in texts
        for quoted, bare in _SQL_TOKEN.findall(text)
    )
    return list({name.lower(): name for name in names if name not in ("", "_file")}.values())


def shipped_mappings(feeds: Sequence[Feed]) -> dict[str, list[Entry]]:
    """The layouts that are recognised by their headers, by feed."""
    return _read(sorted(Path(__file__).with_name("layouts").glob("*.yml")), feeds, Layout)


def user_mappings(config: Sequence[Path], feeds: Sequence[Feed]) -> dict[str, list[Entry]]:
    """The entries in any mapping file among the config folder's files, by feed."""
    return _read(sorted(filter(is_mapping_file, config)), feeds, Entry)


def is_mapping_file(path: Path) -> bool:
    return path.name.lower() in ("mapping.yml", "mapping.yaml")


class _Loader(yaml.CBaseLoader):
    """Keeps every scalar as text, and refuses a repeated key instead of dropping its entries."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(None, None, f"{key.value} appears twice", key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _read(
    paths: Sequence[Path], feeds: Sequence[Feed], kind: type[Entry]
) -> dict[str, list[Entry]]:
    by_name = {feed.name: feed for feed in feeds}
    mappings: dict[str, list[Entry]] = {name: [] for name in by_name}
    for path in paths:
        try:
            with path.open("rb") as file:
                document = yaml.load(file, _Loader) or {}
            parsed = TypeAdapter(dict[str, Many[Entry]]).validate_python(document)
        except yaml.YAMLError as error:
            raise BuildError(f"{path.name} is not valid YAML: {error}") from None
        except ValidationError as error:
            raise BuildError(f"{path.name}: {explain(error)}.") from None
        for name, entries in parsed.items():
            if name not in by_name:
                raise BuildError(f"{path.name}: {name} is not a feed. Use: {', '.join(by_name)}.")
            _check_columns(path, by_name[name], entries)
            mappings[name] += [kind(**entry.model_dump(exclude_unset=True)) for entry in entries]
    return mappings


def _check_columns(path: Path, feed: Feed, entries: Sequence[Entry]) -> None:
    known = {*map(loose, feed.columns)}
    for name in (name for entry in entries for name in entry.columns):
        if loose(name) not in known and not feed.has_attributes:
            raise BuildError(
                f"{path.name}: {feed.name} has no column {name}. Use: {', '.join(feed.columns)}."
            )
