"""One small publication with every subject in it, and awkward names and small cells planted."""

import base64
import html
import json
import re
import shutil
import zlib

import duckdb
import numpy as np
import pandas as pd

from carebench.demo import benchmarks, early_warning, payment
from carebench.demo.surgical_registry import simulate_registry
from carebench.folders import PROJECT
from carebench.memory.project import subject_marts
from carebench.memory.warehouse import open_warehouse
from carebench.pages import write_pages
from carebench.publish.marts import Mart, publish
from carebench.settings import Settings
from support.files import write_files

PROVIDER = "<script>alert(1)</script>"
MEASURE = '<a href="x">A&amp;E</a> %{y}'
DESCRIPTION = "=SUM(A1) <b>repair</b></script><!--"
SCORE = "<i>vendor</i>"
OUTCOME = "<img src=x onerror=alert(1)>"
PATIENT_MARK = "PATIENTMARK"
RARE_WORD = "xenoplasty"


def publish_everything(folder):
    """Runs the project's models in memory, which takes a fraction of a dbt build's time."""
    data = write_files(folder / "data", {"outcomes.csv": f"outcome_id,outcome_name\nssi,{OUTCOME}"})
    for write in (_write_measures, _write_cases, _write_stays):
        write(data)
    settings = Settings(peer_groups=["region"], ews_cohorts=["ward"], publish_patient_level=True)
    with open_warehouse(settings) as warehouse:
        warehouse.read(data)
        marts = [
            Mart(name, warehouse.ref(name), "", {}, is_patient_level)
            for subject in (PROJECT / "models" / "marts").iterdir()
            for name, is_patient_level in subject_marts(subject.name).items()
        ]
        publish(warehouse.connection, marts, folder / "out")
    return folder / "out"


def _write_measures(data):
    payment.write(data)
    rows = benchmarks.truth().drop(columns=["true_rate", "percent"])
    rows = rows[(rows.measure_id == payment.MEASURE_ID) & (rows.provider_id <= "DEMO-060")]
    ids = rows.provider_id.unique()
    planted = [("one_small", ids[i], 10 + i, 40 + 2 * i) for i in range(20)]
    planted += [("one_small", ids[20], 0, 1), ("one_small", "broken", 12, 10)]
    planted += [("few", ids[0], 20, 30), ("few", ids[1], 1, 2)]
    # Two kinds of provider, and one that reports nothing but failures.
    planted += [("split", ids[i], 500 + i + 400 * (i % 6 == 0), 1000) for i in range(1, 60)]
    planted += [("split", ids[0], 0, 1000)]
    columns = ["measure_id", "provider_id", "numerator", "denominator"]
    rows = pd.concat([rows, pd.DataFrame(planted, columns=columns)])
    rows.to_csv(data / "provider_measures.csv", index=False)
    measures = {
        "measure_id": [payment.MEASURE_ID, "one_small", "few", "split"],
        "measure_name": [MEASURE, "One small", "Few", "Split"],
        "direction": ["higher", "lower", "higher", "higher"],
    }
    pd.DataFrame(measures).to_csv(data / "measures.csv", index=False)
    providers = {
        "provider_id": ids,
        "provider_name": [f"Hôpital {name[-2:]}" if name != ids[5] else PROVIDER for name in ids],
        "region": np.resize(["North", "<u>South</u>"], len(ids)),
    }
    pd.DataFrame(providers).to_csv(data / "providers.csv", index=False)


def _write_cases(data):
    random = np.random.default_rng(3)
    registry = simulate_registry(6_000, 8, 70, seed=3)
    cases = registry.surgical_cases.to_pandas()
    cases = cases.drop(columns=["pneumonia", "uti", "vte", "renal_failure"])
    cases["cardiac"] *= cases.cardiac.cumsum() <= 3
    cases["case_id"] = PATIENT_MARK + cases.case_id
    cases["albumin"] = random.normal(4, 0.5, len(cases)).round(1)
    cases["frailty"] = "frail"
    cases["frailty"] = cases.frailty.mask(random.random(len(cases)) < 0.7, "managing")
    for name in ("albumin", "age", "diabetes", "smoker"):
        cases[name] = cases[name].mask(random.random(len(cases)) < 0.2)
    dead = cases.index[cases.mortality == 1]
    cases["ventilator"] = cases.index.isin(dead[:3]).astype(int)
    cases.loc[dead[3:5], "frailty"] = "fit"
    cases.loc[dead[5], "provider_id"] = "tiny"
    cases.loc[dead[6:10], "procedure_code"] = "00001"
    cases.to_csv(data / "surgical_cases.csv", index=False)
    predictors = "predictor_id,type,levels\nalbumin,number,\nfrailty,category,fit|managing|frail"
    write_files(data, {"predictors.csv": predictors})

    procedures = registry.procedures.to_pandas().set_index("procedure_code")
    common = cases.procedure_code.value_counts().index
    descriptions = procedures.procedure_description
    added = {"00001": RARE_WORD, "00002": f"{RARE_WORD} again", "00003": descriptions[common[1]]}
    descriptions[common[0]] = DESCRIPTION
    descriptions = pd.concat([descriptions, pd.Series(added)]).rename("procedure_description")
    descriptions.to_csv(data / "procedures.csv", index_label="procedure_code")
    registry.surgeon_ratings.to_pandas().to_csv(data / "surgeon_ratings.csv", index=False)


def _write_stays(data):
    feeds = early_warning.simulate(400)
    feeds["encounters"].loc[:2, "ward"] = "annex"
    scores = feeds["external_scores"].query("score_id == 'demo_sharp'")
    feeds["external_scores"] = scores.assign(score_id=SCORE, score=scores.score.round(1))
    for name, rows in feeds.items():
        rows.assign(encounter_id=PATIENT_MARK + rows.encounter_id).to_parquet(
            data / f"{name}.parquet"
        )


def query(out, sql):
    with duckdb.connect(out / "marts.duckdb", read_only=True) as connection:
        return connection.sql(sql).df()


def rewritten(out, folder, statements):
    """The pages of a copy of the marts, after `statements` have changed it."""
    folder.mkdir(exist_ok=True)
    database = folder / "marts.duckdb"
    shutil.copy(out / "marts.duckdb", database)
    with duckdb.connect(database) as connection:
        connection.execute(statements)
    write_pages(database, folder)
    return folder


def embedded(page):
    """Every table in a page's file, unpacked with no browser."""
    tables = {}
    for name, content in re.findall(r'data-table="(\w+)"[^>]*>([^<]*)<', page.read_text("utf-8")):
        columns = json.loads(zlib.decompress(base64.b64decode(html.unescape(content))))
        tables.setdefault(name, []).append(pd.DataFrame(columns))
    return {name: pd.concat(pieces, ignore_index=True) for name, pieces in tables.items()}
