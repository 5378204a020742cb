"""How a command ends: the exit codes that schedulers act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    BAD_INPUT = 3
    INTERRUPTED = 130


EXIT_CODES = """\
exit codes:
  0    done
  1    failed while computing or publishing; trying again may help
  2    the command, a folder or a setting is wrong
  3    the input data cannot be used
  130  interrupted"""


class CommandError(Exception):
    def __init__(self, code: Exit, message: str) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def ending_with(code: Exit) -> Iterator[None]:
    """End the command with this code, and no traceback, on an error that users can act on."""
    from carebench.errors import BuildError

    try:
        yield
    except (BuildError, OSError) as error:
        raise CommandError(code, str(error)) from None
