from dataclasses import replace

from carebench.fits.surgical.schemas import SCHEMA
from carebench.settings import Settings


def model(dbt, session):
    cases = dbt.ref("int_surgical__cases")
    profiles = dbt.ref("int_surgical__profiles")
    procedures = dbt.ref("int_surgical__procedures")
    outcomes = dbt.ref("stg_outcomes")
    predictors = dbt.ref("stg_predictors")
    groups = dbt.ref("stg_procedure_groups")
    settings = dbt.ref("stg_settings")
    if not cases.limit(1).fetchall():
        return SCHEMA.empty_table()

    from carebench.fits.surgical.cases import read_cases, read_populations
    from carebench.fits.surgical.results import fit_surgical_risk

    prepared = read_cases(cases, profiles, outcomes, procedures)
    chosen = Settings.from_relation(settings)
    if not chosen.risk_from_words:
        prepared = replace(prepared, texts={})
    populations = read_populations(prepared, predictors, groups)
    return fit_surgical_risk(prepared, populations, chosen)
