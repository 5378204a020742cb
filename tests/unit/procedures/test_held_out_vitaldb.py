"""The scores on VitalDB's operations, held out. `pytest -s` prints the figures for the docs."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss, roc_auc_score

from carebench.stats.procedures.svm import text_svm
from carebench.stats.procedures.tally import Tally
from carebench.stats.procedures.text_risk import code_texts, risks_by_text, text_risks, useful_texts
from support.intake import read_folder
from support.reference import ROOT, shared


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    work, config = tmp_path_factory.mktemp("vitaldb"), ROOT / "examples" / "vitaldb"
    intake = read_folder(shared("data/vitaldb"), work, config)
    cases = intake.connection.sql("from feeds.surgical_cases order by case_id").df()
    cases["patient"] = pd.factorize(cases["patient_id"], sort=True)[0]
    cases["code"] = pd.factorize(cases["procedure_code"], sort=True)[0]
    return cases


@pytest.fixture(scope="module")
def texts(cases):
    codes = sorted(set(cases["procedure_code"]))
    return code_texts(codes, codes)


def tally(cases, outcome, is_training):
    own = cases[is_training]
    columns = own["code"].to_numpy(), own[outcome].to_numpy(float), own["patient"].to_numpy() % 5
    return Tally.of(*columns, cases["code"].nunique())


def linear_risks(texts, training):
    """By code alone, with each kind of token, and with the kind that a build would choose."""
    risks = risks_by_text(texts, *training.totals)
    names = useful_texts(texts, *training.totals)
    risks["chosen"] = text_risks([texts[name] for name in names], *training.totals)
    return next(iter(names), None), {name or "code": own.logits for name, own in risks.items()}


@pytest.mark.parametrize(
    ("outcome", "least_of_svm", "least_of_risk"),
    [("icu_admission", 0.82, 0.86), ("mortality", 0.6, 0.6)],
)
def test_mean_auc_over_20_splits_by_patient(cases, texts, outcome, least_of_svm, least_of_risk):
    splits, choices = [], Counter()
    for seed in range(20):
        is_held_out = (np.random.default_rng(seed).random(len(cases)) < 0.25)[cases["patient"]]
        training, held_out = tally(cases, outcome, ~is_held_out), cases[is_held_out]
        choice, scores = linear_risks(texts, training)
        choices[choice] += 1
        for name, text in texts.items():
            scores[f"svm_{name}"] = text_svm(text.counts.matrix, training).scores
        splits.append(
            {
                n: roc_auc_score(held_out[outcome], own[held_out["code"]])
                for n, own in scores.items()
            }
        )
    areas = pd.DataFrame(splits).agg(["mean", "std"])
    print(f"\n{outcome}, {len(cases)} cases, {cases[outcome].sum()} events\n{areas.round(3)}")
    print(f"Chosen: {dict(choices)}")
    assert areas.loc["mean", "svm_words"] >= least_of_svm
    assert areas.loc["mean", ["words", "chosen"]].min() >= least_of_risk


@pytest.mark.parametrize("outcome", ["icu_admission", "mortality"])
def test_words_beat_the_grand_mean_on_procedures_held_out_whole(cases, texts, outcome):
    folds = (np.random.default_rng(0).permutation(cases["code"].nunique()) % 5)[cases["code"]]
    parts = []
    for fold in range(5):
        training, held_out = tally(cases, outcome, folds != fold), cases[folds == fold]
        logits = pd.DataFrame(linear_risks(texts, training)[1]).iloc[held_out["code"]]
        rate = training.events.sum() / training.cases.sum()
        parts.append(expit(logits).set_index(held_out.index).assign(rate=rate))
    risks, events = pd.concat(parts).sort_index(), cases[outcome]
    losses = risks.apply(lambda own: log_loss(events, own))
    areas = risks.apply(lambda own: roc_auc_score(events, own))
    is_rare = cases.groupby("code")["code"].transform("size") < 25
    figures = pd.DataFrame({"log loss": losses, "auc": areas, "mean risk": risks.mean()})
    figures["if rare"] = risks[is_rare].mean()
    print(f"\n{outcome}: {events.mean():.4f}, or {events[is_rare].mean():.4f} if rare")
    print(figures.round(4))
    if outcome == "icu_admission":
        assert losses[["words", "chosen"]].max() < 0.95 * losses[["code", "rate"]].min()
        assert areas[["words", "chosen"]].min() > 0.7 > areas[["code", "rate"]].max()
        # Rare procedures get the events that they have, within two standard errors.
        excess = (events - risks["chosen"])[is_rare].groupby(cases["code"]).sum()
        assert abs(excess.sum()) < 2 * np.linalg.norm(excess)
    else:
        # So few deaths teach the words little. Choosing must then do next to no harm.
        assert losses["chosen"] < 1.02 * losses["code"]
