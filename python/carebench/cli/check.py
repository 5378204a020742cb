"""Validate a folder's files as a build would, and write nothing.

It prints each file's row counts, and the line numbers of rejected rows.

examples:
  carebench check ~/cms
  carebench check data --config config && carebench build data --config config
"""

from argparse import ArgumentParser, Namespace

from carebench.cli import options
from carebench.cli.exits import Exit, ending_with


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_config(parser)
    options.add_vars(parser)


def run(arguments: Namespace) -> None:
    from carebench.intake.accounts import describe, describe_rejections
    from carebench.memory.warehouse import open_warehouse

    with open_warehouse(options.settings(arguments)) as warehouse, ending_with(Exit.BAD_INPUT):
        warehouse.read(arguments.data, arguments.config)
        print(f"Read from {arguments.data}", *describe(warehouse.connection), sep="\n")
        for line in describe_rejections(warehouse.connection):
            print(line)
        count = warehouse.validate()
    print(f"The input can be built: all {count} expectations are met.")
