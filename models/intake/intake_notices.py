from carebench.folders import Folders
from carebench.intake.expectations import importing_meanwhile
from carebench.intake.load import load
from carebench.intake.sheets import table_sheet
from carebench.settings import Settings


def model(dbt, session):
    settings = dbt.ref("stg_settings")
    inputs = dbt.ref("intake_inputs")
    connection = session.cursor()
    given = {
        feed: table_sheet(name, connection.sql(f"from {relation}").to_arrow_table())
        for feed, name, relation in inputs.fetchall()
    }
    folders = Folders.from_environment(has_tables=bool(given))
    if folders.is_demo:
        from carebench import demo

        demo.write(folders.data)
    with importing_meanwhile():
        load(connection, folders, Settings.from_relation(settings), given)
    return connection.sql("from intake.notices").to_arrow_table()
