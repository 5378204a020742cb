"""One patient's risks, as text for a person to read."""

import textwrap
from collections.abc import Iterator
from difflib import get_close_matches

import pandas as pd

DEMO = "DEMO DATA: this model was fitted on simulated patients. Never use it for care."
MAX_SIMILAR = 8
HEADINGS = {"risk": "Risk", "mean_risk": "Average", "risk_sas2": "SAS 2", "risk_sas3": "SAS 3"}
KEY = (
    "Average is for patients who have this procedure. SAS 2 and 3 are the Surgeon Adjustment "
    "Scores: the surgeon judges the risk somewhat, or much, higher."
)
BASES = {
    "few_cases": "This procedure had under 25 cases.",
    "few_cases_and_words": "This procedure had under 25 cases, so its description also counts.",
    "words": "This procedure had no case. Its risk comes from the words of its description.",
    "average": "This procedure had no case. These are the risks of an average procedure.",
    "unknown_code": "The model does not know this code. Check it: these are the risks of an "
    "average procedure. To score it by its words, add it to the procedures feed and build again.",
}
CAVEATS = {
    "imputed_predictors": "Not given, so imputed",
    "ignored_predictors": "Given, but the model's cases could not show their effect",
}


def risk_table(risks: pd.DataFrame, procedure_risks: pd.DataFrame) -> str:
    procedure = risks[["procedure_code", "procedure_description"]].iloc[0].dropna()
    blocks = [DEMO] * bool(risks["is_demo"].any()) + [": ".join(procedure)]
    for model_id, rows in risks.groupby("model_id", sort=False):
        shown = rows.set_index("outcome_name")[list(HEADINGS)].dropna(axis="columns", how="all")
        shown = shown.rename(columns=HEADINGS).rename_axis(index=None, columns=f"{model_id} model")
        notes = [textwrap.fill(note, 100) for note in _notes(rows)]
        blocks.append("\n".join([shown.to_string(float_format=_percent, col_space=8), *notes]))
    if risks["basis"].eq("unknown_code").any():
        closing = _similar(procedure["procedure_code"], procedure_risks)
    else:
        closing = textwrap.fill(KEY, 100)
    return "\n\n".join(filter(None, [*blocks, closing])) + "\n"


def _similar(given: str, procedure_risks: pd.DataFrame) -> str:
    """The commonest procedures that have each of the given words, else codes spelt like it."""
    known = procedure_risks.sort_values("case_count", ascending=False, kind="stable")
    descriptions = known.groupby("procedure_code", sort=False)["procedure_description"].first()
    labels = {
        str(code).casefold(): f"{code}: {description}".removesuffix(": ")
        for code, description in descriptions.fillna("").items()
    }
    words = given.casefold().split()
    found = [label for label in labels.values() if all(w in label.casefold() for w in words)]
    found = found or [labels[code] for code in get_close_matches(given.casefold(), labels)]
    return "\n  ".join(["Codes that the model knows:", *found[:MAX_SIMILAR]]) if found else ""


def _notes(rows: pd.DataFrame) -> Iterator[str]:
    for basis, outcomes in rows.groupby("basis")["outcome_name"]:
        if basis in BASES:
            scope = "" if len(outcomes) == len(rows) else f"{', '.join(outcomes)}: "
            yield scope + BASES[str(basis)]
    for column, meaning in CAVEATS.items():
        for names in rows[column].dropna().unique():
            yield f"{meaning}: {names.replace('|', ', ')}."


def _percent(risk: float) -> str:
    return "<0.1%" if risk < 0.001 else f"{risk:.1%}"
