"""Publication to a real PostgreSQL server."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import duckdb
import pytest
from adbc_driver_postgresql import dbapi

from carebench.cli import main
from carebench.errors import BuildError
from carebench.publish.marts import Mart, publish
from carebench.publish.postgres import Server
from carebench.settings import Settings
from carebench.work import record_build
from support.postgres import PASSWORD, start_postgres

AWKWARD = 'it\'s a \\ "name"; -- $1 ?'


@pytest.fixture(scope="module")
def postgres():
    with start_postgres() as started:
        started.run(f"create role reader login password '{PASSWORD}'")
        yield started


@pytest.fixture
def server(postgres):
    postgres.run("drop schema if exists bi cascade")
    return Server(postgres.url(), "bi")


@pytest.fixture
def marts(tmp_path):
    """Publishes files with a mart for each query, and returns their database."""

    def write(is_demo=False, **queries):
        connection = duckdb.connect()
        record_build(connection, Settings(keep_history=False), is_demo=is_demo)
        queries |= {"builds": "from build.run"}
        for name, query in queries.items():
            connection.execute(f"create table {name} as {query}")
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        out.mkdir()
        publish(connection, [Mart(n, n, AWKWARD, {"rate": AWKWARD}, False) for n in queries], out)
        return out / "marts.duckdb"

    return write


def test_every_type_and_description_arrives(postgres, server, marts):
    server.publish(
        marts(
            results="select '010001 é\t\\N' as id, 2::bigint ** 40 as rate, 5::bigint as n, "
            "3 as small, true as is_met, date '2024-02-29' as day, "
            "timestamp '2024-03-10 02:30:00.000001' as seen_at, null::double as missing",
            empty="select 1::bigint as n where false",
        )
    )
    day, moment = dt.date(2024, 2, 29), dt.datetime(2024, 3, 10, 2, 30, 0, 1)
    assert postgres.run("select * from bi.results") == [
        ("010001 é\t\\N", 2.0**40, 5, 3, True, day, moment, None)
    ]
    assert postgres.run("select n from bi.empty") == []
    [(table, column)] = postgres.run(
        "select obj_description('bi.results'::regclass), col_description('bi.results'::regclass, 2)"
    )
    assert table.startswith(AWKWARD)
    assert column == AWKWARD


def test_grants_views_and_indexes_outlast_a_change_of_columns(postgres, server, marts):
    long_name = "é" * 40
    server.publish(marts(results=f"select 1 as rate, 'TX' as state, 1 as kind, 1 as {long_name}"))
    postgres.run(
        "create view bi.mine as select rate, state from bi.results",
        "create index by_rate on bi.results (rate)",
        "grant usage on schema bi to reader",
        "grant select on bi.results, bi.mine to reader",
    )
    server.publish(marts(results=f"select 'x' as added, 'y' as kind, 2 as rate, 2 as {long_name}"))
    assert postgres.run("select * from bi.mine", user="reader") == [(2, None)]
    assert postgres.run("select * from bi.results", user="reader") == [(2, None, "y", 2, "x")]
    assert postgres.run("select indexname::text from pg_indexes where schemaname = 'bi'") == [
        ("by_rate",)
    ]


def test_a_refusal_halfway_changes_nothing_and_quotes_no_row(postgres, server, marts):
    server.publish(marts(a="select 'old' as v", z="select 'old' as v"))
    postgres.run("alter table bi.z add check (v = 'old')")
    with pytest.raises(BuildError, match=r"unchanged.*check constraint") as refusal:
        server.publish(marts(a="select 'new' as v", added="select 1", z="select 'MRN-77' as v"))
    assert "MRN-77" not in str(refusal.value)
    assert postgres.run("select a.v, z.v, to_regclass('bi.added')::text from bi.a, bi.z") == [
        ("old", "old", None)
    ]


def test_an_open_reader_blocks_nothing_and_keeps_its_snapshot(postgres, server, marts):
    server.publish(marts(a="select 1 as v", z="select 1 as v"))
    with dbapi.connect(postgres.url()) as reader, reader.cursor() as cursor:
        cursor.execute("set transaction isolation level repeatable read")
        assert cursor.execute("select v from bi.a").fetchall() == [(1,)]
        server.publish(marts(a="select 2 as v", z="select 2 as v"))
        assert cursor.execute("select v from bi.z").fetchall() == [(1,)]
    assert postgres.run("select v from bi.z") == [(2,)]


def test_publications_at_once_do_not_mix(postgres, server, marts):
    databases = [marts(results=f"select {n} as v from range(20000)") for n in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(server.publish, databases))
    assert postgres.run("select count(*), count(distinct v) from bi.results") == [(20000, 1)]


def test_a_mart_that_is_no_longer_published_is_emptied(postgres, server, marts):
    server.publish(marts(case_risks="select 'p1' as case_id"))
    postgres.run("create table bi.notes as select 'mine' as note")
    server.publish(marts())
    assert postgres.run("select * from bi.case_risks") == []
    assert postgres.run("select * from bi.notes") == [("mine",)]


def test_a_table_of_someone_elses_is_never_replaced(postgres, server, marts):
    postgres.run("create schema bi", "create table bi.providers as select 'mine' as v")
    with pytest.raises(BuildError, match='"providers" already exists'):
        server.publish(marts(providers="select 'new' as v"))
    assert postgres.run("select * from bi.providers") == [("mine",)]


def test_demo_data_never_replaces_real_results(postgres, server, marts):
    server.publish(marts(is_demo=True))
    server.publish(marts(is_demo=True))
    server.publish(marts())
    with pytest.raises(BuildError, match="holds real results"):
        server.check(is_demo=True)
    with pytest.raises(BuildError, match="holds real results"):
        server.publish(marts(is_demo=True))
    assert postgres.run("select is_demo from bi.builds") == [(False,)]


def test_owning_the_schema_is_enough(postgres, marts):
    schema = 'Quality\'s "BI"'
    postgres.run('create schema "Quality\'s ""BI""" authorization reader')
    Server(postgres.url("reader"), schema).publish(marts(results="select 1 as v"))
    assert postgres.run('select v from "Quality\'s ""BI""".results') == [(1,)]
    with pytest.raises(BuildError, match="permission denied"):
        Server(postgres.url("reader"), "other").check(is_demo=False)


@pytest.mark.parametrize(
    ("password", "reason"),
    [("SECRET", "password authentication failed"), ("SECRET%zz", "write @ as %40")],
)
def test_a_failed_connection_says_why_and_never_shows_the_password(postgres, password, reason):
    server = Server(postgres.url(password=password), "bi")
    with pytest.raises(BuildError, match=reason) as refusal:
        server.check(is_demo=False)
    assert "SECRET" not in f"{refusal.value} {server}"


def test_the_publish_command_copies_with_no_rebuild(postgres, server, marts, monkeypatch, capsys):
    command = ["publish", "--out", str(marts(results="select 7 as v").parent)]
    monkeypatch.setenv("CAREBENCH_POSTGRES_SCHEMA", "bi")
    monkeypatch.setenv("CAREBENCH_POSTGRES", "")
    assert main(command) == 2
    assert "must start with postgresql://" in capsys.readouterr().err
    monkeypatch.setenv("CAREBENCH_POSTGRES", server.url)
    assert main(command) == 0
    assert postgres.run("select v from bi.results") == [(7,)]
