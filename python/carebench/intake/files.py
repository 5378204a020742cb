"""Reads files into their feeds' tables, and notes each one that cannot be read."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

import pyarrow as pa

from carebench.errors import BuildError
from carebench.folders import PROJECT
from carebench.intake import tables
from carebench.intake.accounts import NO_FEED
from carebench.intake.cells import can_type_in_pieces, type_columns
from carebench.intake.columns import LacksColumnsError, header_warnings, map_columns, query_input
from carebench.intake.declarations import Column, Feed
from carebench.intake.mappings import Entry, matches
from carebench.intake.readers import is_readable, read_sheets
from carebench.intake.routing import BY_HEADER, Router
from carebench.intake.sandbox import run_query
from carebench.intake.sheets import Sheet, table_sheet
from carebench.names import loose
from carebench.sql import Connection

ATTRIBUTE = Column(description="Any further column.")

log = logging.getLogger(__name__)
_shipped_rows: dict[str, pa.Table] = {}

type Hashed = tuple[Sheet, str]


@dataclass
class FileLoader:
    connection: Connection
    sandbox: Connection
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _header_warnings: dict[str, list[str]] = field(default_factory=dict)

    def all_warnings(self) -> Iterator[str]:
        """Files with the same header share a warning."""
        for warning, (first, *others) in self._header_warnings.items():
            yield first + f" and {len(others)} more" * bool(others) + f": {warning}"
        yield from self.warnings

    def load_shipped_seed(self, feed: Feed) -> None:
        """Typed once in a process: it would be most of the time of a call on a small table."""
        path, table = PROJECT / "seeds" / f"{feed.name}.csv", f"intake.{feed.name}"
        if feed.name in _shipped_rows:
            self.connection.from_arrow(_shipped_rows[feed.name]).insert_into(table)
            digest = sha256(path.read_bytes()).hexdigest()
            self._record(feed.name, f"seeds/{path.name}", digest, True, True)
            return
        self.load_seed(feed, path, is_shipped=True)
        if not self.problems:
            _shipped_rows[feed.name] = self.connection.sql(f"from {table}").to_arrow_table()

    def load_seed(self, feed: Feed, path: Path, *, is_shipped: bool) -> None:
        name = f"seeds/{path.name}" if is_shipped else path.name
        with self._reporting(name):
            data = path.read_bytes()
            vocabulary = {*map(loose, feed.columns)}
            sheets = list(read_sheets(name, data, vocabulary))
            # Beside a sheet of data, one with none of the columns is a cover or notes.
            for sheet in [s for s in sheets if vocabulary & {*map(loose, s.header)}] or sheets:
                entry = BY_HEADER.model_copy(update={"fallback": is_shipped})
                self._load(sheet, sha256(data).hexdigest(), feed, entry, is_shipped=is_shipped)

    def load_table(self, feed: Feed, sheet: Sheet) -> None:
        """Load a DataFrame or a dbt model, which has the feed's own column names."""
        with self._reporting(sheet.name):
            self._load(sheet, None, feed, BY_HEADER)

    def load_data(self, router: Router, paths: Mapping[str, Path]) -> None:
        """Load the data folder's files, given by their names within it."""
        queried: dict[str, list[Hashed]] = defaultdict(list)
        seen: list[str] = []
        globs = {glob for _, entry in router.user_entries for glob in entry.tables.values()}
        for name, path in paths.items():
            with self._reporting(name):
                seen += self._load_file(router, name, path, globs, queried)
        for feed, entry in router.user_entries:
            unmatched = [g for g in entry.globs if not any(matches(n, g) for n in [*paths, *seen])]
            self.warnings += [f"mapping.yml: no file matches {glob}." for glob in unmatched]
            if entry.tables and any(queried[glob] for glob in entry.globs):
                with self._reporting(f"The query for {feed.name} in mapping.yml"):
                    self._load_query(feed, entry, queried)

    def _load_file(
        self,
        router: Router,
        name: str,
        path: Path,
        globs: set[str],
        queried: dict[str, list[Hashed]],
    ) -> list[str]:
        """Load one file's sheets, set aside those that a query needs, and return their names."""
        if not is_readable(name):
            self._record(NO_FEED, name)
            return []
        log.info("Reading %s (%.1f MB)", name, path.stat().st_size / 1e6)
        data = path.read_bytes()
        digest = sha256(data).hexdigest()
        names, used, misfits = [], set(), []
        widths: dict[str, int] = {}
        for sheet in read_sheets(name, data, router.vocabulary, router.stated_header(name)):
            names.append(sheet.name)
            widths[sheet.name] = len(sheet.header)
            for glob in (glob for glob in globs if matches(sheet.name, glob)):
                queried[glob].append((sheet, digest))
                used.add(sheet.name)
            for feed, entry in router.routes(sheet):
                with self._reporting(sheet.name):
                    try:
                        self._load_sheet(sheet, digest, feed, entry)
                    except LacksColumnsError as error:
                        misfits.append(
                            (sheet, router.vocabulary & {*map(loose, sheet.header)}, error)
                        )
                        continue
                used.add(sheet.name)
        # Beside a sheet of data, one that has next to none of the columns is a cover or notes,
        # unless it is as wide: then it continues the table with no header.
        data_widths = {widths[name] for name in used} - {1, 2}
        self.problems += [
            f"{sheet.name}: {error}"
            for sheet, known, error in misfits
            if len(known) > 1 or widths[sheet.name] in data_widths or not used - {sheet.name}
        ]
        for unused in set(names or [name]) - used:
            self._record(NO_FEED, unused)
        return names

    def _load_sheet(self, sheet: Sheet, digest: str, feed: Feed, entry: Entry) -> None:
        if entry.query:
            sheet = self._query(sheet.name, entry.query, {"file": [sheet]})
        self._load(sheet, digest, feed, entry)

    def _load_query(self, feed: Feed, entry: Entry, queried: Mapping[str, list[Hashed]]) -> None:
        for glob in (glob for glob in entry.globs if not queried[glob]):
            raise BuildError(f"no file matches {glob}.")
        files = dict(sorted({s.name: h for glob in entry.globs for s, h in queried[glob]}.items()))
        sheets = {table: [s for s, _ in queried[glob]] for table, glob in entry.tables.items()}
        sheet = self._query(" + ".join(files), entry.query or "", sheets)
        self._load(sheet, " + ".join(files.values()), feed, entry)

    def _query(self, name: str, query: str, sheets: Mapping[str, list[Sheet]]) -> Sheet:
        inputs = {
            table: {sheet.name: query_input(sheet, query) for sheet in parts}
            for table, parts in sheets.items()
        }
        result = table_sheet(name, run_query(self.sandbox, query, inputs))
        semicolons = any(sheet.has_semicolons for parts in sheets.values() for sheet in parts)
        return replace(result, has_semicolons=semicolons)

    def _load(
        self,
        sheet: Sheet,
        digest: str | None,
        feed: Feed,
        entry: Entry,
        *,
        is_shipped: bool = False,
    ) -> None:
        for piece in sheet.pieces() if sheet.pieces else [sheet]:
            mapped = map_columns(self.sandbox, piece, feed, entry)
            columns = dict.fromkeys(mapped.cells, ATTRIBUTE) | feed.columns
            if sheet.pieces and not can_type_in_pieces(mapped.cells, columns):
                whole = replace(sheet, pieces=None)
                return self._load(whole, digest, feed, entry, is_shipped=is_shipped)
            typed = type_columns(
                self.sandbox, mapped.cells, columns, entry, has_semicolons=sheet.has_semicolons
            )
            tables.append(self.connection, feed, sheet.name, mapped, typed)
        if feed.inherits and not is_shipped:
            tables.inherit(self.connection, feed, sheet.name, feed.columns.keys() - mapped.cells)
        for warning in header_warnings(sheet, feed, entry, mapped):
            self._header_warnings.setdefault(warning, []).append(sheet.name)
        return self._record(feed.name, sheet.name, digest, entry.fallback, is_shipped)

    def _record(
        self,
        feed: str,
        name: str,
        digest: str | None = None,
        is_fallback: bool = False,
        is_shipped: bool = False,
    ) -> None:
        self.connection.execute(
            "insert into intake.files values (?, ?, ?, ?, ?)",
            [feed, name, digest, is_fallback, is_shipped],
        )

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        """Note a problem and go on, so that one build names every bad file."""
        try:
            yield
        except BuildError as error:
            self.problems.append(f"{name}: {error}")
        except OSError as error:
            self.problems.append(f"{name}: it cannot be opened: {error.strerror}.")
        except MemoryError:
            self.problems.append(f"{name}: it does not fit in this machine's memory. Split it.")
