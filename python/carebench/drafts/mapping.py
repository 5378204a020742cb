"""Drafts `mapping.yml` for the files that no feed took."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from carebench.drafts.guesses import Guess, Vocabulary, guess_feeds
from carebench.errors import BuildError
from carebench.intake.accounts import NO_FEED
from carebench.intake.declarations import declared_feeds
from carebench.intake.load import data_files
from carebench.intake.readers import is_readable, read_sheets
from carebench.names import loose, snake
from carebench.sql import Connection, identifier, literal

OPENING = """\
# A draft. Every column was guessed from its header alone: check each one.
# An entry behind # lacks a column. Replace each TODO with SQL, and remove the # signs.
# SQL has a column's name in double quotes and a constant in single quotes. YAML strips the
# outer pair, so write '"Org Code"' for a column and "'falls'" for a constant.
"""
HINTS = {
    "measure_id": """a column, or a name of your own such as "'falls'\"""",
    "respiratory_rate": """any sign. With one value a row: if("Item" = 'RR', "Value", null)""",
    "period_start": """such as strptime("Month", '%B %Y')::date. _file is the file's name""",
    "period_end": """such as last_day(strptime("Month", '%B %Y'))""",
}


@dataclass(frozen=True)
class Draft:
    """One mapping entry, for files in which the same columns were found."""

    files: list[str]
    header: Sequence[str]
    """The cells that all of their headers have."""
    guess: Guess

    @property
    def columns(self) -> dict[str, str]:
        columns = {name: identifier(cell) for name, cell in self.guess.headers.items()}
        if self.guess.lacking == ["measure_id"] and len(self.files) == 1:
            stem = PurePosixPath(self.files[0]).name.partition(".")[0]
            columns["measure_id"] = literal(snake(stem))
        if self.guess.lacking == ["procedure_code"] and "procedure_description" in columns:
            words = columns["procedure_description"]
            columns["procedure_code"] = rf"lower(trim(regexp_replace({words}, '\s+', ' ', 'g')))"
        return columns

    @property
    def lacking(self) -> list[str]:
        lacking = self.guess.feed.lacking({*self.columns})
        if len(self.files) > 1 and "measure_id" in lacking:
            # With one measure for them all, only a period can tell the files' rows apart.
            lacking += [name for name in ("period_start", "period_end") if name not in self.columns]
        return lacking

    def lines(self) -> Iterator[str]:
        unused = [cell for cell in self.header if cell and cell not in self.guess.headers.values()]
        if unused and self.guess.feed.kind == "facts":
            wrapped = textwrap.wrap(f"Not used: {' | '.join(unused)}", 94)
            yield from (f"  # {line}" for line in wrapped)
        entry = ["- files:", *(f"    - {_quoted(name)}" for name in self.files), "  columns:"]
        entry += [f"    {name}: {_quoted(sql)}" for name, sql in self.columns.items()]
        for names in self.lacking:
            first, *others = names.split(" or ")
            hint = HINTS.get(first) or f"or {', '.join(others)}" * bool(others)
            entry.append(f"    {first}: TODO" + f"  # {hint}" * bool(hint))
        yield from (f"  {'# ' * bool(self.lacking)}{line}" for line in entry)


def draft_entries(connection: Connection, data: Path) -> list[Draft]:
    """Entries for the sheets that the last load did not take, where their headers give a clue."""
    columns = {
        feed.name: [] if feed.kind == "seed" else connection.sql(f"from feeds.{feed.name}").columns
        for feed in declared_feeds()
    }
    drafts: dict[tuple[object, ...], Draft] = {}
    for header, files in _untaken_sheets(connection, data, columns).items():
        for guess in guess_feeds(header, columns):
            key = (guess.feed.name, *guess.headers.items())
            like = drafts.get(key, Draft([], header, guess))
            shared = [cell for cell in like.header if cell in header]
            drafts[key] = Draft(sorted(like.files + files), shared, guess)
    return list(drafts.values())


def mapping_text(drafts: Sequence[Draft]) -> str:
    lines = [OPENING]
    for feed in dict.fromkeys(draft.guess.feed.name for draft in drafts):
        own = [draft for draft in drafts if draft.guess.feed.name == feed]
        lines.append(f"{'# ' * all(draft.lacking for draft in own)}{feed}:")
        lines += [line for draft in own for line in draft.lines()]
    return "\n".join([*lines, ""])


def _untaken_sheets(
    connection: Connection, data: Path, columns: Mapping[str, Sequence[str]]
) -> dict[tuple[str, ...], list[str]]:
    files = connection.sql(f"select file_name from intake.files where feed <> '{NO_FEED}'")
    # A query over several files is recorded under all their names.
    taken = {name for (names,) in files.fetchall() for name in names.split(" + ")}
    vocabulary = Vocabulary(loose(name) for names in columns.values() for name in names)
    by_header = defaultdict(list)
    for name, path in data_files(data, set()).items():
        if is_readable(name) and name not in taken:
            # The load has already reported any file that cannot be read.
            with suppress(BuildError, OSError):
                for sheet in read_sheets(name, path.read_bytes(), vocabulary):
                    if sheet.name not in taken:
                        header = tuple(" ".join(cell.split()) for cell in sheet.header)
                        by_header[header].append(sheet.name)
    return by_header


def _quoted(text: str) -> str:
    """A YAML string, in the kind of quotes that needs no escapes, if one does."""
    return f'"{text}"' if "'" in text and not {*text} & {*'"\\'} else literal(text)
