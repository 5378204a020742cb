from carebench import demo
from carebench.folders import Folders
from carebench.intake.load import load
from carebench.settings import Settings


def model(dbt, session):
    settings = dbt.ref("stg_settings")
    folders = Folders.from_environment()
    if folders.is_demo:
        demo.write(folders.data)
    connection = session.cursor()
    load(connection, folders, Settings.from_relation(settings))
    return connection.sql("from intake.notices").to_arrow_table()
