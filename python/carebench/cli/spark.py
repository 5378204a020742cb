"""Evaluate early warning scores on Spark, from tables that are already there.

It needs the `spark` extra and Java. The marts go in the profile's schema, and all that names a
patient goes in a schema of the same name with `_work` added.

examples:
  carebench spark --encounters ehr.stays --vitals ehr.vitals --deterioration-events ehr.arrests
  carebench spark --encounters ehr.stays --external-scores ehr.risk --profiles-dir ~/.dbt
"""

import os
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from carebench.cli import options
from carebench.cli.exits import CommandError, Exit, ending_with
from carebench.spark import FEEDS


def add_arguments(parser: ArgumentParser) -> None:
    for feed in FEEDS:
        parser.add_argument(
            f"--{feed.replace('_', '-')}",
            metavar="TABLE",
            type=options.not_empty,
            required=feed == "encounters",
            help=f"the table or view with the {feed} feed's columns",
        )
    parser.add_argument(
        "--config",
        type=options.folder,
        default=os.environ.get("CAREBENCH_CONFIG"),
        help="the folder with score_bands.csv or gcs_levels.csv (default: $CAREBENCH_CONFIG)",
    )
    parser.add_argument(
        "--profiles-dir",
        type=options.folder,
        help="the folder of a profiles.yml with a dbt-spark profile called carebench "
        "(default: pyspark's own session, and the schema carebench)",
    )
    parser.add_argument("--target", help="the profile's target")
    parser.add_argument(
        "--logs",
        type=options.path,
        default="logs",
        help="the local folder for dbt's log and compiled SQL (default: logs)",
    )
    options.add_vars(parser)


def run(arguments: Namespace) -> None:
    tables = {feed: table for feed in FEEDS if (table := getattr(arguments, feed))}
    if not (arguments.vitals or arguments.external_scores):
        raise CommandError(Exit.USAGE, "Give --vitals, --external-scores or both.")
    settings = options.settings(arguments)
    if not find_spec("pyspark"):
        raise CommandError(Exit.USAGE, "This needs the spark extra: pip install '.[spark]'")

    # dbt would read a .env file from any folder above this one.
    os.environ["PYTHON_DOTENV_DISABLED"] = "1"

    from carebench.spark.build import build_marts, read_tables
    from carebench.spark.definitions import definition_queries
    from carebench.spark.session import SPARK_PROJECT, Session, SparkError

    with ending_with(Exit.BAD_INPUT):
        definitions = definition_queries(settings, arguments.config)
    with ending_with(Exit.USAGE):
        session = Session(
            [
                f"--profiles-dir={arguments.profiles_dir or SPARK_PROJECT}",
                f"--target-path={arguments.logs / 'target'}",
                f"--log-path={arguments.logs}",
                *([f"--target={arguments.target}"] if arguments.target else []),
            ]
        )
    try:
        with ending_with(Exit.BAD_INPUT):
            for line in read_tables(session, tables, definitions, settings):
                print(line, flush=True)
        print(*build_marts(session), sep="\n")
    except SparkError as error:
        raise CommandError(Exit.FAILED, str(error)) from None
