"""The options that several commands share. Each folder defaults to its environment variable."""

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from carebench.cli.exits import Exit, ending_with

if TYPE_CHECKING:
    from carebench.settings import Settings


def not_empty(text: str) -> str:
    if not text:
        # Usually a scheduler's unset shell variable, which must not mean a default.
        raise ArgumentTypeError("it is empty")
    return text


def path(text: str) -> Path:
    return Path(not_empty(text)).expanduser().resolve()


def folder(text: str) -> Path:
    if not (found := path(text)).is_dir():
        raise ArgumentTypeError(f"{found} is not a folder")
    return found


def add_data(parser: ArgumentParser) -> None:
    default = os.environ.get("CAREBENCH_DATA")
    parser.add_argument(
        "data",
        metavar="DATA",
        type=folder,
        nargs=None if default is None else "?",
        default=default,
        help="the folder of input files, which is never written to (default: $CAREBENCH_DATA)",
    )


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        type=folder,
        default=os.environ.get("CAREBENCH_CONFIG"),
        help="the folder with mapping.yml and seed files (default: $CAREBENCH_CONFIG, else DATA)",
    )


def add_out(parser: ArgumentParser, flag: str, meaning: str) -> None:
    parser.add_argument(
        flag,
        dest="out",
        type=path,
        default=os.environ.get("CAREBENCH_OUT", "warehouse"),
        help=f"{meaning} (default: $CAREBENCH_OUT, else warehouse)",
    )


def add_vars(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--vars",
        type=_mapping,
        default={},
        metavar="YAML",
        help="settings, such as '{benchmark_percentiles: [75, 90], max_rejected_rate: 0.05}'",
    )


def settings(arguments: Namespace) -> Settings:
    from carebench.settings import Settings

    with ending_with(Exit.USAGE):
        return Settings.from_vars(arguments.vars)


def _mapping(text: str) -> dict[str, Any]:
    import yaml

    try:
        return {str(name): value for name, value in yaml.safe_load(text).items()}
    except yaml.YAMLError, AttributeError:
        raise ArgumentTypeError("write settings as '{name: value, name: value}'") from None
