from carebench.intake.expectations import validate
from carebench.settings import Settings


def model(dbt, session):
    dbt.ref("intake_notices")
    settings = dbt.ref("stg_settings")
    return validate(session, Settings.from_relation(settings))
