"""Complete a publication that was refused, with no rebuild.

It moves a finished build into place, if a program had the old files open. Then, if
CAREBENCH_POSTGRES holds a postgresql:// URL, it copies the published marts to that server.

examples:
  carebench publish --out ~/warehouse
  CAREBENCH_POSTGRES=postgresql://loader@bi.example.org/quality carebench publish
"""

from argparse import ArgumentParser, Namespace

from carebench.cli import options
from carebench.cli.exits import Exit, ending_with


def add_arguments(parser: ArgumentParser) -> None:
    options.add_out(parser, "--out", "the build's output folder")


def run(arguments: Namespace) -> None:
    from carebench.publish.completion import complete
    from carebench.publish.postgres import Server

    with ending_with(Exit.USAGE):
        Server.from_environment()
    with ending_with(Exit.FAILED):
        print(complete(arguments.out))
