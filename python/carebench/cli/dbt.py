"""Runs the dbt project from any folder. All that dbt writes goes in the private work folder."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from carebench.cli import options
from carebench.cli.exits import CommandError, Exit, ending_with

OWN_EVENTS = ("AdapterEventInfo", "AdapterEventWarning", "JinjaLogInfo")
LOG_ONLY_ERRORS = ("MainStackTrace", "LogCancelLine", "LogModelResult")
SILENT = ("--log-level=none", "--log-level-file=debug", "--no-use-colors")


def add_arguments(parser: ArgumentParser) -> None:
    options.add_vars(parser)
    parser.add_argument("--threads", type=int, metavar="N", help="how many models run at once")
    parser.add_argument("--verbose", action="store_true", help="show dbt's line for every model")
    parser.set_defaults(dbt_flags=[])


def build(arguments: Namespace, variables: Mapping[str, Path | None]) -> None:
    """Run `dbt build` with these environment variables. None unsets one."""
    from carebench.folders import PROJECT, Folders
    from carebench.publish import destination
    from carebench.publish.postgres import Server

    for name, value in variables.items():
        os.environ.pop(name, None)
        os.environ.update({name: str(value)} if value else {})
    # dbt would read a .env file from any folder above this one, and could undo what was unset.
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"
    settings = options.settings(arguments)
    with ending_with(Exit.USAGE):
        folders = Folders.from_environment()
        Server.from_environment()
        folders.prepare()
        destination.check(folders.out)

    from dbt.cli.main import dbtRunner

    flags = {
        "--project-dir": PROJECT,
        "--profiles-dir": PROJECT,
        "--profile": "carebench",
        "--target": "local",
        "--target-path": folders.work / "target",
        "--log-path": folders.work / "logs",
        "--vars": settings.model_dump_json(exclude_unset=True),
        # They test the project's SQL on fixed rows, and say nothing about the user's data.
        "--exclude-resource-type": "unit_test",
    }
    if arguments.threads:
        flags["--threads"] = arguments.threads
    words = ["build", *(f"{flag}={value}" for flag, value in flags.items()), *arguments.dbt_flags]
    if arguments.verbose:
        outcome = dbtRunner().invoke(words)
    else:
        outcome = dbtRunner(callbacks=[_show]).invoke([*words, *SILENT])
    if not outcome.success:
        raise _failure(outcome, folders.work / "logs")


def _show(event: Any) -> None:
    """The package's own messages, and dbt's errors. Stack traces go only to the log file."""
    name, level = event.info.name, event.info.level
    if name in OWN_EVENTS or (level == "error" and name not in LOG_ONLY_ERRORS):
        stream = sys.stdout if level == "info" else sys.stderr
        print(event.info.msg.removeprefix("carebench adapter: "), file=stream, flush=True)


def _failure(outcome: Any, logs: Path) -> CommandError:
    from dbt.cli.exceptions import DbtUsageException

    if isinstance(outcome.exception, DbtUsageException):
        return CommandError(Exit.USAGE, str(outcome.exception))
    if isinstance(outcome.exception, KeyboardInterrupt):
        return CommandError(Exit.INTERRUPTED, "The build was interrupted.")
    failed = {result.node.name for result in outcome.result or [] if result.status == "error"}
    if "intake_gate" in failed:
        return CommandError(Exit.BAD_INPUT, "The build stopped at its input.")
    return CommandError(Exit.FAILED, f"The build failed. Its log is in {logs}")
