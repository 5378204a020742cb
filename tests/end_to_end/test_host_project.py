"""A team's own dbt project adds this one with `dbt deps`, and feeds it models instead of files."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from carebench.errors import BuildError
from carebench.settings import Settings
from carebench.work import check_schemas, record_build
from support.builds import clean_environment
from support.files import write_files
from support.reference import ROOT

FILES = {
    "packages.yml": f"packages: [{{local: '{ROOT}'}}]",
    "profiles.yml": """
        team:
          target: dev
          outputs:
            dev:
              type: duckdb
              path: team.duckdb
              config_options: {memory_limit: 1GiB}
              plugins: [{module: carebench.plugin}]
    """,
    "dbt_project.yml": """
        name: team
        profile: team
        flags:
          require_ref_searches_node_package_before_root: true
          send_anonymous_usage_stats: false
        vars:
          carebench:
            carebench_inputs: {provider_measures: audits, providers: providers, measures: aims}
            benchmark_percentiles: [75]
            max_rejected_rate: 0.2
    """,
    "models/audits.sql": """
        select 'h' || range as provider_id, 'hand_hygiene' as measure_id,
            if(range = 9, 99, range + 1) as numerator, 10 as denominator
        from range(10)
    """,
    "models/aims.sql": "select 'hand_hygiene' as measure_id, 'higher' as direction",
    # The same name as one of the package's marts.
    "models/providers.sql": "select 'h0' as provider_id, '{{ var('site', '') }}' as provider_name",
    "models/targets.sql": """
        {{ config(materialized='table') }}
        select benchmark, current_setting('memory_limit') as memory_limit
        from {{ ref('carebench', 'provider_benchmarks') }} where method = 'raw'
    """,
}


def dbt(project, *words):
    command = [Path(sys.executable).with_name("dbt"), *words, "--no-use-colors"]
    return subprocess.run(
        command, cwd=project, env=clean_environment(), capture_output=True, text=True
    )


def rows(path, sql):
    with duckdb.connect(path) as connection:
        return connection.sql(sql).fetchall()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("team"), FILES)
    for words in (["deps"], ["run", "--vars", "{site: North}"]):
        result = dbt(folder, *words)
        assert result.returncode == 0, result.stdout
    return folder


def test_its_models_are_validated_computed_and_published(project):
    marts = project / "warehouse/marts.duckdb"
    assert rows(marts, "select is_demo from builds") == [(False,)]
    counts = "select kept_count, rejected_count from input_files where file_name = 'audits'"
    assert rows(marts, counts) == [(9, 1)]
    assert rows(marts, "select provider_name from providers where provider_id = 'h0'") == [
        ("North",)
    ]


def test_its_database_keeps_its_own_tables_and_can_use_the_marts(project):
    assert rows(project / "team.duckdb", "from main.providers") == [("h0", "North")]
    # The 75th percentile of 0.1, 0.2, ..., 0.9.
    assert rows(project / "team.duckdb", "from main.targets") == [(pytest.approx(0.7), "1.0 GiB")]


def test_a_model_that_would_stand_in_for_one_of_the_packages_is_refused(project):
    settings = project / "dbt_project.yml"
    settings.write_text(settings.read_text().replace("root: true", "root: false"))
    write_files(project, {"models/stg_providers.sql": "select 1 as provider_id"})
    result = dbt(project, "run", "--select", "stg_settings")
    assert result.returncode != 0
    assert "model.team.stg_providers would replace" in result.stdout


def test_a_schema_of_the_teams_is_never_replaced():
    theirs, ours = duckdb.connect(), duckdb.connect()
    record_build(ours, Settings(), is_demo=False)
    for connection in (theirs, ours):
        check_schemas(connection)
        connection.execute("create schema intake; create table intake.referrals as select 1")
    check_schemas(ours)
    with pytest.raises(BuildError, match="schema called intake"):
        check_schemas(theirs)
