"""Runs intake from start to end: seeds, then data files, then row rules, then the accounts."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from carebench.errors import BuildError
from carebench.folders import Folders
from carebench.intake import tables
from carebench.intake.accounts import NO_FEED, write_accounts
from carebench.intake.declarations import Column, Feed, declared_feeds
from carebench.intake.duplicates import mark_duplicates
from carebench.intake.files import FileLoader
from carebench.intake.mappings import is_mapping_file, shipped_mappings, user_mappings
from carebench.intake.marking import mark_rows
from carebench.intake.readers import is_clutter, is_readable
from carebench.intake.routing import Router
from carebench.intake.sandbox import open_sandbox
from carebench.intake.sheets import Sheet
from carebench.names import snake
from carebench.settings import Settings
from carebench.sql import Connection

NO_FEED_FOUND = "Found no feed"


def load(
    connection: Connection, folders: Folders, settings: Settings, given: Mapping[str, Sheet] = {}
) -> None:
    """Fill the `intake` and `feeds` schemas. What should stop the build is in `intake.notices`.

    `given` holds tables to read beside the files, by the name of their feed or seed.
    """
    tables.reset(connection)
    settings.store(connection, "intake.settings")
    with open_sandbox(folders.work / "sandbox", settings.time_zone.key) as sandbox:
        loader = FileLoader(connection, sandbox)
        try:
            _load_all(loader, folders, settings, given)
        except BuildError as error:
            loader.problems.append(str(error))
    connection.execute(
        "create table intake.notices as "
        "select 'stop' as level, unnest(?::varchar[]) as message "
        "union all select 'warning', unnest(?::varchar[])",
        [loader.problems, [*loader.all_warnings()]],
    )


def loaded_feeds(connection: Connection) -> list[Feed]:
    """The declarations that the last load used."""
    stored = connection.sql("select declaration from intake.declarations").fetchall()
    return [Feed.model_validate_json(declaration) for (declaration,) in stored]


def _load_all(
    loader: FileLoader, folders: Folders, settings: Settings, given: Mapping[str, Sheet]
) -> None:
    connection = loader.connection
    known = [feed.name for feed in declared_feeds()]
    for name in sorted(given.keys() - known):
        raise BuildError(f"{name} is not a feed or seed. Use: {', '.join(known)}.")
    config = sorted(folders.config.iterdir()) if folders.config else []
    seeds = [feed for feed in declared_feeds() if feed.kind == "seed"]
    seed_files = {seed.name: _seed_files(config, seed) for seed in seeds}
    for seed in seeds:
        tables.create(connection, seed)
        loader.load_shipped_seed(seed)
        for path in seed_files[seed.name]:
            loader.load_seed(seed, path, is_shipped=False)
        if seed.name in given:
            loader.load_table(seed, given[seed.name])
        _mark(connection, seed, precedence=[])

    feeds = [_seeded(connection, feed) for feed in declared_feeds() if feed.kind != "seed"]
    router = Router(feeds, user_mappings(config, feeds), shipped_mappings(feeds))
    for feed in feeds:
        tables.create(connection, feed)
        if feed.name in given:
            loader.load_table(feed, given[feed.name])
    settings_files = {path for paths in seed_files.values() for path in paths}
    settings_files |= set(filter(is_mapping_file, config))
    paths = data_files(folders.data, settings_files)
    before = _stamps(paths)
    loader.load_data(router, paths)
    if changed := before ^ _stamps(data_files(folders.data, settings_files)):
        names = ", ".join(sorted({name for name, *_ in changed}))
        raise BuildError(
            f"{names} changed while the folder was read. Build again once it is still."
        )
    if loader.problems:
        return
    _check_some_feed_was_found(connection, feeds, folders.data)

    for feed in feeds:
        _mark(connection, feed, settings.file_precedence)
    write_accounts(connection, seeds + feeds)
    _raise_notices(loader, seeds + feeds)
    connection.execute(
        "create table intake.declarations as select unnest(?::varchar[]) as declaration",
        [[feed.model_dump_json() for feed in seeds + feeds]],
    )


def _seeded(connection: Connection, feed: Feed) -> Feed:
    """The feed with the columns that seeds add to it."""
    if feed.seeded_columns is None:
        return feed
    columns = dict(feed.columns)
    for name, given in connection.sql(feed.seeded_columns).fetchall():
        declared = columns[name].model_dump() if name in columns else {}
        columns[name] = Column(**declared | json.loads(given))
    return feed.model_copy(update={"columns": columns})


def _seed_files(config: Sequence[Path], seed: Feed) -> list[Path]:
    return sorted(
        path
        for path in config
        if is_readable(path.name)
        and not is_clutter(path.name)
        and snake(path.name.partition(".")[0]) == seed.name
    )


def data_files(data: Path | None, excluded: set[Path]) -> dict[str, Path]:
    if data is None:
        return {}
    paths = {
        path.relative_to(data).as_posix(): path
        for path in data.rglob("*", recurse_symlinks=True)
        if not path.is_dir() and path not in excluded
    }
    return {name: paths[name] for name in sorted(paths) if not is_clutter(name)}


def _stamps(paths: dict[str, Path]) -> set[tuple[str, int, int]]:
    """What shows that a file is still being written or copied."""
    stats = {name: p.stat() for name, p in paths.items() if is_readable(name) and p.exists()}
    return {(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()}


def _mark(connection: Connection, feed: Feed, precedence: Sequence[str]) -> None:
    if _has_rows(connection, f"intake.{feed.name}"):
        mark_rows(connection, feed)
        mark_duplicates(connection, feed, precedence)


def _has_rows(connection: Connection, table: str) -> bool:
    return bool(connection.sql(f"select 1 from {table} limit 1").fetchall())


def _check_some_feed_was_found(
    connection: Connection, feeds: Sequence[Feed], data: Path | None
) -> None:
    files = connection.sql("select feed, file_name from intake.files").fetchall()
    names = [feed.name for feed in feeds]
    if not any(feed in names for feed, _ in files):
        unused = [name for feed, name in files if feed == NO_FEED]
        found = f"No feed takes {', '.join(unused[:10])}" if unused else "It has no data file"
        raise BuildError(
            f"{NO_FEED_FOUND} in {data or 'the tables given'}. {found}. Start a file's name "
            f"with one of {', '.join(names)}, or describe its layout in mapping.yml."
        )


def _raise_notices(loader: FileLoader, feeds: Sequence[Feed]) -> None:
    connection = loader.connection
    facts = [feed for feed in feeds if feed.kind == "facts"]
    seeds = {feed.name for feed in feeds if feed.kind == "seed"}
    is_empty = not any(_has_rows(connection, f"feeds.{feed.name}") for feed in facts)
    emptied = connection.sql(
        "select feed from intake.file_counts group by all having sum(kept_count) = 0 order by all"
    ).fetchall()
    for (name,) in [] if is_empty else emptied:
        if name not in seeds:
            loader.warnings.append(f"{name} was given, but has no row that was kept.")
    for notice in (notice for feed in feeds for notice in feed.notices):
        stops = notice.level == "stop" or (notice.level == "stop_if_empty" and is_empty)
        messages = [message for (message,) in connection.sql(notice.query).fetchall()]
        (loader.problems if stops else loader.warnings).extend(messages)
