"""Build the marts from simulated data.

It ignores the CAREBENCH_ environment variables, so it cannot touch a real warehouse or server.
The simulated input files are left in OUT.work/demo, as examples of every feed.

examples:
  carebench demo
  carebench demo --out /tmp/demo
"""

import os
from argparse import ArgumentParser, Namespace

from carebench.cli import dbt, options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=options.path,
        default="demo-warehouse",
        help="the folder to publish in (default: demo-warehouse)",
    )
    dbt.add_arguments(parser)


def run(arguments: Namespace) -> None:
    unset = dict.fromkeys(name for name in os.environ if name.startswith("CAREBENCH_"))
    dbt.build(arguments, unset | {"CAREBENCH_OUT": arguments.out})
