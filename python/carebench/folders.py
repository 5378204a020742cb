"""Where a build reads and writes."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from carebench.errors import BuildError

_PACKAGED = Path(__file__).with_name("project")
PROJECT = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2]
"""The dbt project: inside the package in a wheel, and around it in a checkout."""


@dataclass(frozen=True)
class Folders:
    data: Path | None
    """None where tables take the place of files."""
    config: Path | None
    out: Path
    work: Path
    is_demo: bool = False

    @classmethod
    def from_environment(cls, *, has_tables: bool = False) -> Self:
        out = _named("CAREBENCH_OUT") or Path("warehouse").resolve()
        # Patients' rows stay out of the output folder, which people share and copy whole.
        work = (_named("CAREBENCH_WORK") or out.parent) / f"{out.name}.work"
        data = _named("CAREBENCH_DATA")
        config = _named("CAREBENCH_CONFIG")
        if data is None and not has_tables:
            return cls(work / "demo", work / "demo", out, work, is_demo=True)
        return cls(data, config or data, out, work)

    @property
    def database(self) -> Path:
        return self.work / "work.duckdb"

    def prepare(self) -> None:
        """Check the input folders, then create the output folders."""
        if not self.is_demo:
            self._check_inputs()
        if self.work.is_relative_to(self.out):
            raise BuildError(
                f"The work folder holds patients' rows, so it cannot be inside {self.out}. "
                "Set CAREBENCH_WORK to another folder."
            )
        _make_writable(self.out, "CAREBENCH_OUT")
        _make_writable(self.work, "CAREBENCH_WORK", mode=0o700)
        (self.work / ".gitignore").write_text("*\n")

    def _check_inputs(self) -> None:
        for variable, folder in (("CAREBENCH_DATA", self.data), ("CAREBENCH_CONFIG", self.config)):
            if folder and not folder.is_dir():
                raise BuildError(f"{variable} names {folder}, which is not a folder.")
        for folder in (self.out, self.work):
            if self.data and folder.is_relative_to(self.data):
                raise BuildError(
                    f"{folder} is inside the data folder, which a build never writes to. "
                    "Set CAREBENCH_OUT to a folder outside it."
                )


def _make_writable(folder: Path, variable: str, mode: int | None = None) -> None:
    try:
        folder.mkdir(mode or 0o777, parents=True, exist_ok=True)
        if mode:
            folder.chmod(mode)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise BuildError(
            f"Cannot write to {folder}: {error.strerror}. "
            f"Set {variable} to a folder that you can write to."
        ) from None


def _named(variable: str) -> Path | None:
    value = os.environ.get(variable)
    if value == "":
        # Usually a scheduler's unset shell variable. Demo data must not replace real marts.
        raise BuildError(f"{variable} is set but empty. Name a folder, or unset it.")
    return None if value is None else Path(value).expanduser().resolve()
