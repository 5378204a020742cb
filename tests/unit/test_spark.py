"""What can be checked of the Spark build with no Spark. `make test-spark` does the rest."""

import re

import pytest
import sqlglot

from carebench.cli import main
from carebench.cli.exits import Exit
from carebench.errors import BuildError
from carebench.intake.declarations import declared_feeds
from carebench.settings import Settings
from carebench.spark import FEEDS
from carebench.spark.definitions import definition_queries
from carebench.spark.dialect import translate
from carebench.spark.rows import column_warnings, marked_rows
from support.files import write_files
from support.reference import ROOT

DECLARED = {feed.name: feed for feed in declared_feeds()}
KEY = {"Encounter ID": "string", "observed_at": "timestamp"}


def test_every_engine_macro_has_a_spark_version():
    def signatures(path, prefix):
        return re.findall(rf"macro {prefix}__(.*?) -?%", (ROOT / path).read_text())

    defaults = signatures("macros/early_warning/engine.sql", "default")
    assert defaults
    assert signatures("spark/macros/engine.sql", "spark") == defaults


@pytest.mark.parametrize("name", FEEDS)
def test_every_declared_rule_reaches_spark(name):
    feed = DECLARED[name]
    kinds = {"timestamp": "timestamp_ntz", "number": "float", "integer": "int"}
    columns = {key: kinds.get(column.type, "string") for key, column in feed.columns.items()}
    rows = marked_rows(feed, "ehr.rows", columns, "work", "UTC")
    assert all(f"{rule.action}:{rule.rule}:" in rows for rule in feed.rules)
    for sql in (rows, *(translate(notice.query, "work") for notice in feed.notices)):
        query = sqlglot.parse_one(sql, "spark")
        assert {table.db for table in query.find_all(sqlglot.exp.Table)} <= {"", "ehr", "work"}
        # sqlglot passes on a function that it does not know, so DuckDB's own would show here.
        unknown = {call.name.lower() for call in query.find_all(sqlglot.exp.Anonymous)}
        assert unknown <= {"btrim", "get", "map_entries", "map_filter"}


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (KEY, "it has no respiratory_rate or spo2 or"),
        (KEY | {"spo2": "string"}, "ehr.obs.spo2 has the type string, but must be a number"),
        (KEY | {"spo2": "int", "observed_at": "bigint"}, "must be a timestamp"),
        (KEY | {"spo2": "int", "sp_o2": "int"}, "both spo2 and sp_o2 could be spo2"),
        (KEY | {"hr": "int", "pulse": "int"}, '"hr" and "pulse" could be heart_rate'),
        (KEY | {"temp": "float"}, "ehr.obs.temp has no unit"),
    ],
)
def test_a_table_that_would_need_guessing_is_refused(columns, message):
    with pytest.raises(BuildError, match=message):
        marked_rows(DECLARED["vitals"], "ehr.obs", columns, "work", "UTC")


def test_no_column_of_vitals_is_dropped_in_silence():
    columns = KEY | {"pulse": "int", "bp": "string"}
    assert "`pulse`" in marked_rows(DECLARED["vitals"], "ehr.obs", columns, "work", "UTC")
    read, unused = column_warnings(DECLARED["vitals"], "ehr.obs", columns)
    assert read == 'ehr.obs: read "pulse" as heart_rate.'
    assert unused.startswith('ehr.obs: columns not used: "bp".')


def test_a_gap_in_a_users_bands_stops_before_spark(tmp_path):
    bands = "score_id,sign,minimum,maximum,points\nmine,gcs,4,15,0\n"
    with pytest.raises(BuildError, match="mine has no band for gcs 3"):
        definition_queries(Settings(), write_files(tmp_path, {"score_bands.csv": bands}))


def test_there_must_be_something_to_score(capsys):
    assert main(["spark", "--encounters=ehr.stays"]) == Exit.USAGE
    assert "--vitals, --external-scores or both" in capsys.readouterr().err
