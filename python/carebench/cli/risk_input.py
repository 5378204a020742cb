"""Reads the patients that `carebench risk` is given."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import pyarrow as pa

from carebench.cli.exits import CommandError, Exit
from carebench.intake.accounts import describe_counts, describe_rejections
from carebench.intake.load import loaded_feeds
from carebench.intake.sheets import table_sheet
from carebench.memory.risks import read_patients
from carebench.memory.warehouse import Warehouse
from carebench.names import loose

FEED = "surgical_cases"


def read_file(
    warehouse: Warehouse, marts: Mapping[str, pa.Table], file: Path, config: Path | None
) -> None:
    read_patients(warehouse, marts, file, config)
    connection = warehouse.connection
    warnings = (f"  Warning: {message}" for message in warehouse.notices("warning"))
    for line in (*describe_counts(connection, FEED), *describe_rejections(connection), *warnings):
        print(line, file=sys.stderr)
    warehouse.validate()


def read_values(warehouse: Warehouse, marts: Mapping[str, pa.Table], pairs: Sequence[str]) -> None:
    """One patient. A value that a build would blank is refused, since it is likely a slip."""
    predictors = sorted(marts["risk_terms"]["predictor_id"].unique().to_pylist())
    values = _parse(pairs, ["procedure_code", *predictors, "height_cm", "weight_kg"])
    read_patients(warehouse, marts, table_sheet("patient", pa.Table.from_pylist([values])))
    [feed] = (feed for feed in loaded_feeds(warehouse.connection) if feed.name == FEED)
    issues = warehouse.connection.sql(
        f"select column_name, rule from intake.issues where feed = '{FEED}' order by all"
    ).fetchall()
    if issues:
        lines = [
            f"  {name}: {rule.replace('_', ' ')}"
            + f". It takes {feed.columns[name].allowed_values}" * (rule != "under_18")
            for name, rule in issues
        ]
        raise CommandError(Exit.BAD_INPUT, "\n".join(["The patient cannot be scored.", *lines]))


def _parse(pairs: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    known = {loose(name): name for name in names}
    values = {"case_id": "patient"}
    for pair in pairs:
        given, equals, value = pair.partition("=")
        name = known.get(loose(given))
        if not equals or name is None or name in values:
            raise CommandError(
                Exit.USAGE,
                f"{given} is not one file, or a NAME=VALUE given once. "
                f"The names are: {', '.join(names)}.",
            )
        values[name] = value
    if "procedure_code" not in values:
        raise CommandError(Exit.USAGE, "Give the patient's procedure, as procedure_code=CODE.")
    return values
