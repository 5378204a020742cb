"""The `carebench` command.

Each command is a module with a docstring, `add_arguments(parser)` and `run(arguments)`. It imports
the rest of the package inside `run`, so that `--help` answers at once.
"""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib.metadata import version

from carebench.cli import build, check, demo, init, publish, risk, spark
from carebench.cli.exits import EXIT_CODES, CommandError, Exit

COMMANDS = (demo, init, check, build, publish, risk, spark)


def main(words: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, unknown = parser.parse_known_args(words)
    if "dbt_flags" in arguments:
        arguments.dbt_flags = unknown
    elif unknown:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    try:
        arguments.run(arguments)
    except CommandError as error:
        print(error, file=sys.stderr)
        return error.code
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    return Exit.DONE


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="carebench",
        description="Turn a folder of health-care registry files into quality-reporting marts.",
        epilog=f"To see it work, run: carebench demo\n\n{EXIT_CODES}",
        formatter_class=RawDescriptionHelpFormatter,
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"carebench {version('carebench')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMANDS:
        description, _, examples = (module.__doc__ or "").partition("\n\nexamples:")
        command = commands.add_parser(
            module.__name__.rpartition(".")[2],
            help=description.partition("\n")[0],
            description=description,
            epilog=f"examples:{examples}",
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
