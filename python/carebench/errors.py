"""The error that users can act on."""

from pydantic import ValidationError


class BuildError(Exception):
    """Stops the build. The message names the cause and the fix, and quotes no patient data."""


def explain(error: ValidationError) -> str:
    """A validation error as `place: problem` phrases."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc']))}: {problem['msg'].removeprefix('Value error, ')}"
        for problem in error.errors()
    )
