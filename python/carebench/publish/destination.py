"""The output folder. Files are written aside, and reach their places only by renaming."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from carebench.errors import BuildError
from carebench.pages import CALCULATOR, REPORT

DATABASE = "marts.duckdb"
PARQUET = "parquet"
HISTORY = "history"
BUILD_KEY = "carebench_build_id"
STAGING = ".staging"
FINISHED = ".finished"
ABSENT = ".absent-"
"""Before a name in the finished build: this one has no such file, so an earlier one's must go."""


def lock(out: Path) -> FileLock:
    """Held while publishing. The system releases it if the process is killed."""
    return FileLock(out / ".lock")


def check(out: Path) -> None:
    """A build replaces the pages, and `parquet/` whole, so none may be the user's own."""
    pages = filter(Path.exists, (out / REPORT, out / CALCULATOR))
    for path in [*pages, *sorted((out / PARQUET).glob("[!.]*"))]:
        if not _is_published(path):
            raise BuildError(
                f"{path} was not written by a build, and publishing would delete it. "
                "Move it, or set CAREBENCH_OUT to another folder."
            )


def check_takes_demo(out: Path) -> None:
    """A forgotten CAREBENCH_DATA must not put simulated figures where BI tools read real ones."""
    builds = out / PARQUET / "builds.parquet"
    if _stamp(builds).get(b"is_demo") == b"false":
        raise BuildError(
            f"CAREBENCH_DATA is not set, and demo data would replace the real results in {out}. "
            "Set it, or give the demo another output folder."
        )


@contextmanager
def staging(out: Path) -> Iterator[Path]:
    """A folder to write a publication in. It becomes the finished build only if all goes well."""
    folder = out / STAGING
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir()
        yield folder
        if not (folder / CALCULATOR).exists():
            (folder / f"{ABSENT}{CALCULATOR}").touch()
        _flush(folder)
        shutil.rmtree(out / FINISHED, ignore_errors=True)
        folder.rename(out / FINISHED)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def move_into_place(out: Path) -> None:
    """Publish the finished build, `marts.duckdb` last. A refusal undoes the renames before it."""
    finished = out / FINISHED
    if not (finished / DATABASE).exists():
        raise BuildError(f"No finished build is waiting in {out}.")
    check(out)
    moves = _moves(finished, out)
    for done, (source, target) in enumerate(moves):
        try:
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
        except OSError as error:
            for original, moved in reversed(moves[:done]):
                moved.replace(original)
            raise BuildError(
                f"Could not replace {target if source.is_relative_to(finished) else source}: "
                f"{error.strerror}. The last publication is untouched, and the new one is kept. "
                "Close the program that has it open, then run `carebench publish` or "
                "`dbt run-operation complete_publication`."
            ) from None
    shutil.rmtree(finished, ignore_errors=True)


def _moves(finished: Path, out: Path) -> list[tuple[Path, Path]]:
    """Each rename in order. All but the last set the old aside, so that they can be undone."""
    names = [path.name for path in sorted(finished.glob("[!.]*"))]
    names = [name for name in names if name not in (DATABASE, HISTORY)]
    names += [path.name.removeprefix(ABSENT) for path in finished.glob(f"{ABSENT}*")]
    names += [f"{HISTORY}/{path.name}" for path in finished.glob(f"{HISTORY}/*")]
    moves = []
    # DuckDB would replay a log that a BI tool left beside the old file into the new one.
    for name in [*names, f"{DATABASE}.wal"]:
        if (out / name).exists():
            moves.append((out / name, finished / f".previous-{name}"))
        if (finished / name).exists():
            moves.append((finished / name, out / name))
    return [*moves, (finished / DATABASE, out / DATABASE)]


def _flush(folder: Path) -> None:
    """Force the files to disk, so that a power cut cannot leave a renamed but empty file."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb+") as file:
            os.fsync(file.fileno())


def _is_published(path: Path) -> bool:
    if path.suffix == ".html" and path.is_file():
        with path.open("rb") as page:
            return BUILD_KEY.encode() in page.read(1024)
    return BUILD_KEY.encode() in _stamp(path)


def _stamp(path: Path) -> dict[bytes, bytes]:
    """A Parquet file's metadata. Anything else has none."""
    import pyarrow.parquet as pq

    try:
        return pq.read_metadata(path).metadata or {}
    except OSError, ValueError:
        return {}
