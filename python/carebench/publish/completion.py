"""The last steps of a publication, which can be refused and then repeated with no rebuild."""

from pathlib import Path

from carebench.errors import BuildError
from carebench.publish import destination
from carebench.publish.destination import DATABASE, FINISHED
from carebench.publish.postgres import Server


def complete(out: Path) -> str:
    """Move any finished build into place, and copy what is published to any server."""
    places = []
    if (out / FINISHED / DATABASE).exists():
        with destination.lock(out):
            destination.move_into_place(out)
        places.append(str(out))
    if (out / DATABASE).exists():
        places += copy_to_server(out)
    if not places:
        raise BuildError(
            f"No finished build is waiting in {out}, and nothing there to copy to a server "
            "that CAREBENCH_POSTGRES names."
        )
    return f"Published in {' and in '.join(places)}"


def copy_to_server(out: Path) -> list[str]:
    """Where the published marts were copied to: nowhere, unless the user names a server."""
    if (server := Server.from_environment()) is None:
        return []
    try:
        with destination.lock(out):
            return [server.publish(out / DATABASE)]
    except BuildError as error:
        raise BuildError(
            f"{error} The files in {out} are published. When the cause is mended, "
            "`carebench publish` copies them with no rebuild."
        ) from None
