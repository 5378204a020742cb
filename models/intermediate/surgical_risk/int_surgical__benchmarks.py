from carebench.fits.surgical.hospital_benchmarks import benchmark_hospitals
from carebench.settings import Settings


def model(dbt, session):
    hospitals = dbt.ref("hospital_outcomes")
    settings = dbt.ref("stg_settings")
    percentiles = Settings.from_relation(settings).benchmark_percentiles
    return benchmark_hospitals(hospitals.to_arrow_table(), percentiles)
