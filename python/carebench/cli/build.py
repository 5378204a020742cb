"""Read, validate, compute and publish the marts.

Other flags, after DATA, go to `dbt build`. A build that stops leaves the last publication.
If CAREBENCH_POSTGRES holds a postgresql:// URL, the marts are also copied to that server.

examples:
  carebench build ~/cms --out ~/warehouse
  carebench build data --config config --vars '{benchmark_percentiles: [75, 90]}' --threads 4
"""

from argparse import ArgumentParser, Namespace

from carebench.cli import dbt, options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_data(parser)
    options.add_out(parser, "--out", "the folder to publish in")
    options.add_config(parser)
    dbt.add_arguments(parser)


def run(arguments: Namespace) -> None:
    folders = {
        "CAREBENCH_DATA": arguments.data,
        "CAREBENCH_CONFIG": arguments.config,
        "CAREBENCH_OUT": arguments.out,
    }
    dbt.build(arguments, folders)
