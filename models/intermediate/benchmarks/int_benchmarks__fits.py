from carebench.fits.benchmarks import fit_populations
from carebench.settings import Settings


def model(dbt, session):
    observations = dbt.ref("int_benchmarks__observations")
    settings = dbt.ref("stg_settings")
    return fit_populations(observations.to_arrow_table(), Settings.from_relation(settings))
