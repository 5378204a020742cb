"""Say which files are recognised, and draft the config for the rest.

It drafts mapping.yml from the files' headers, and measures.csv for measures whose direction is
unknown. It changes no file: where one exists, it prints what to add. Run it again after editing.

examples:
  carebench init ~/registry
  carebench init ~/registry --config ~/registry-config
"""

import os
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from carebench.cli import options
from carebench.cli.exits import CommandError, Exit, ending_with

if TYPE_CHECKING:
    from carebench.memory.warehouse import Warehouse

DEFAULT_CONFIG = "carebench-config"
NOTHING_FOUND = (
    "No file here could be read as a feed. Name a file and its columns as a feed does, or write a "
    "mapping.yml: see docs/inputs.md. `carebench demo` leaves an example of each feed."
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    parser.add_argument(
        "--config",
        type=options.path,
        default=os.environ.get("CAREBENCH_CONFIG"),
        help="the folder for the drafts (default: $CAREBENCH_CONFIG, else DATA if it has a "
        f"mapping or seed file, else {DEFAULT_CONFIG})",
    )


def run(arguments: Namespace) -> None:
    from carebench.drafts.mapping import draft_entries, mapping_text
    from carebench.drafts.measures import measures_text
    from carebench.drafts.survey import describe_survey, has_config, has_feed

    data = arguments.data
    config = arguments.config or (data if has_config(data) else Path(DEFAULT_CONFIG).resolve())
    with ending_with(Exit.USAGE):
        with _read(data, config) as warehouse:
            drafts = draft_entries(warehouse.connection, data)
            print(f"In {data}:", *describe_survey(warehouse.connection, drafts), sep="\n")
            if not (drafts or has_feed(warehouse.connection)):
                raise CommandError(Exit.BAD_INPUT, NOTHING_FOUND)
            measures = measures_text(warehouse.connection)
        if drafts and _offer(
            mapping_text(drafts), config / "mapping.yml", data, "Check each guess"
        ):
            with _read(data, config) as warehouse:
                measures = measures_text(warehouse.connection)
        if measures:
            _offer(measures, config / "measures.csv", data, "Give each direction: higher or lower")
    flags = ["--config", str(config)] if config.is_dir() and config != data else []
    if any(draft.lacking for draft in drafts):
        print("Replace each TODO in the mapping, and remove the # signs before that entry.")
        print("Next:", shlex.join(["carebench", "init", str(data), *flags]))
    else:
        print("Next:", shlex.join(["carebench", "check", str(data), *flags]))


@contextmanager
def _read(data: Path, config: Path) -> Iterator[Warehouse]:
    """The folder as far as it can be read. Only a broken mapping or seed is an error."""
    from carebench.errors import BuildError
    from carebench.memory.warehouse import open_warehouse
    from carebench.settings import Settings

    with open_warehouse(Settings()) as warehouse:
        try:
            warehouse.read(data, config if config.is_dir() else None)
        except BuildError:
            tables = warehouse.connection.sql("select table_name from duckdb_tables()").fetchall()
            if ("provider_measures",) not in tables:
                raise
        yield warehouse


def _offer(text: str, path: Path, data: Path, advice: str) -> bool:
    """Write a new file outside the data folder, else print it. True if it was written."""
    if path.is_relative_to(data) or any(path.parent.glob(f"{path.stem}.*", case_sensitive=False)):
        print(f"\nAdd this to {path}. {advice}.\n\n{text}")
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    print(f"Drafted {path}. {advice}.")
    return True
