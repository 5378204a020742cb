"""Scores new patients with a published risk model, through the SQL that scores a build's cases."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import pyarrow as pa

from carebench.errors import BuildError
from carebench.fits.surgical.published import published_fit
from carebench.intake.mappings import is_mapping_file
from carebench.intake.sheets import Sheet, table_sheet
from carebench.memory.warehouse import Warehouse

MODEL_MARTS = (
    "builds",
    "procedure_groups",
    "procedure_risks",
    "risk_coefficients",
    "risk_models",
    "risk_performance",
    "risk_predictors",
    "risk_term_covariances",
    "risk_terms",
)


def check_model(marts: Mapping[str, pa.Table]) -> None:
    if marts.keys() != {*MODEL_MARTS} or not marts["risk_coefficients"].num_rows:
        raise BuildError(
            "These marts hold no risk model. It needs surgical_cases with enough events: "
            "see the status in risk_models."
        )


def read_patients(
    warehouse: Warehouse,
    marts: Mapping[str, pa.Table],
    patients: Sheet | Path,
    config: Path | None = None,
) -> None:
    """Read patients as `surgical_cases`, under the seeds that the model was fitted with.

    Only a mapping is taken from `config`, since its seeds may have changed since the build.
    """
    outcomes = marts["risk_models"].group_by(["outcome_id", "outcome_name"]).aggregate([])
    seeds = {
        "outcomes": outcomes,
        "predictors": marts["risk_predictors"],
        "procedure_groups": marts["procedure_groups"],
    }
    given = {name: table_sheet(f"the model's {name}", rows) for name, rows in seeds.items()}
    if isinstance(patients, Sheet):
        warehouse.read(None, given=given | {"surgical_cases": patients})
        return
    data = warehouse.scratch / "data"
    mappings = [path for path in (config.iterdir() if config else []) if is_mapping_file(path)]
    # With no mapping to name it, a file in the feed's folder is the feed's under any name.
    folder = data if mappings else data / "surgical_cases"
    folder.mkdir(parents=True)
    for path in (patients, *mappings):
        shutil.copyfile(path, folder / path.name)
    warehouse.read(data, given=given)


def score_patients(warehouse: Warehouse, marts: Mapping[str, pa.Table]) -> pa.Table:
    """A row for each patient that was read, each model that covers them and each outcome."""
    if not warehouse.relation("stg_surgical_cases").limit(1).fetchall():
        raise BuildError("There is no patient to score.")
    for name in ("builds", "risk_coefficients", "risk_models", "risk_terms"):
        warehouse.provide(name, marts[name])
    warehouse.provide("known_procedure_risks", marts["procedure_risks"])
    procedures = warehouse.query(Path(__file__).with_name("patient_procedures.sql"))
    warehouse.provide("procedure_risks", procedures)
    fit = published_fit(
        marts["risk_terms"],
        marts["risk_term_covariances"],
        procedures,
        warehouse.relation("stg_predictors"),
        warehouse.relation("int_surgical__profiles"),
    )
    warehouse.provide("int_surgical__fits", fit)
    return warehouse.query(Path(__file__).with_name("patient_risks.sql"))
