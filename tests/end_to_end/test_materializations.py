"""The project's own materializations, in a project with nothing else."""

import json
import subprocess
import sys
from pathlib import Path

from support.files import write_files
from support.reference import ROOT

MODELS = {
    "kept": "select 1::bigint as n",
    "other_type": "select 1::double as n",
    "extra_column": "select 1::bigint as n, 2 as m",
    "lost_column": "select 1::bigint as m",
}


def test_a_model_that_breaks_its_contract_fails(tmp_path):
    contract = {
        "config": {"materialized": "table", "contract": {"enforced": True}},
        "columns": [{"name": "n", "data_type": "bigint"}],
    }
    files = {
        "dbt_project.yml": "{name: carebench, profile: p, flags: {send_anonymous_usage_stats: no}}",
        "profiles.yml": "p: {target: t, outputs: {t: {type: duckdb, path: work.duckdb}}}",
        "models/models.yml": json.dumps({"models": [{"name": n} | contract for n in MODELS]}),
    }
    files |= {f"models/{name}.sql": sql for name, sql in MODELS.items()}
    for name in ("materializations", "reuse"):
        files[f"macros/{name}.sql"] = (ROOT / "macros" / f"{name}.sql").read_text()
    dbt = [Path(sys.executable).with_name("dbt"), "run"]
    subprocess.run(dbt, cwd=write_files(tmp_path, files), capture_output=True, check=False)

    results = json.loads((tmp_path / "target/run_results.json").read_bytes())["results"]
    refused = {r["unique_id"].split(".")[2] for r in results if "The contract has" in r["message"]}
    assert refused == MODELS.keys() - {"kept"}
