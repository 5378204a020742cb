"""A tiny build to publish, with no dbt."""

import re

import duckdb
import pyarrow.parquet as pq

from carebench.publish.marts import Mart, publish
from carebench.settings import Settings
from carebench.work import record_build


def publish_build(out, build_id, **settings):
    connection = duckdb.connect()
    record_build(connection, Settings(**settings), is_demo=False)
    connection.execute(f"""
        update build.run set build_id = '{build_id}';
        create table builds as from build.run;
        create table results as
            select '{build_id}' as source, md5(range::text) as result from range(20000);
        create table cases as select 'p1' as case_id;
    """)
    marts = [
        Mart("builds", "builds", "The build.", {"build_id": "Its id."}, False, is_headline=True),
        Mart("results", "results", "The results.", {}, False, is_headline=True),
        Mart("cases", "cases", "The cases.", {"case_id": "The case's id."}, True),
    ]
    publish(connection, marts, out)


def database_build(out):
    """The builds that `marts.duckdb` names or holds rows from."""
    with duckdb.connect(out / "marts.duckdb") as connection:
        rows = connection.sql("select build_id from builds union select source from results")
        return {build_id for (build_id,) in rows.fetchall()}


def parquet_builds(out):
    """The builds that the Parquet files name, after reading each one whole."""
    files = [pq.ParquetFile(path) for path in (out / "parquet").glob("*")]
    assert all(file.read().num_rows for file in files)
    return {file.metadata.metadata[b"carebench_build_id"].decode() for file in files}


def published_builds(out):
    """What the database names, and what the Parquet files and the report do."""
    report = re.findall('id="build-id">(.*?)<', (out / "report.html").read_text("utf-8"))
    assert report
    return database_build(out), parquet_builds(out) | set(report)
