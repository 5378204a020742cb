from carebench.fits.benchmarks.populations import fit_populations
from carebench.settings import Settings


def model(dbt, session):
    return fit_populations(
        dbt.ref("int_benchmarks__observations").to_arrow_table(),
        dbt.ref("stg_measures").to_arrow_table(),
        dbt.ref("stg_providers").to_arrow_table(),
        Settings.from_relation(dbt.ref("stg_settings")),
    )
