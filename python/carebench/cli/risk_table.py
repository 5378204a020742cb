"""One patient's risks, as text for a person to read."""

import textwrap
from collections.abc import Iterator

import pandas as pd

DEMO = "DEMO DATA: this model was fitted on simulated patients. Never use it for care."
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


def risk_table(risks: pd.DataFrame) -> str:
    procedure = risks[["procedure_code", "procedure_description"]].iloc[0].dropna()
    blocks = [DEMO] * bool(risks["is_demo"].any()) + [": ".join(procedure)]
    for model_id, rows in risks.groupby("model_id", sort=False):
        shown = rows.set_index("outcome_name")[list(HEADINGS)].dropna(axis="columns", how="all")
        shown = shown.rename(columns=HEADINGS).rename_axis(index=None, columns=f"{model_id} model")
        notes = [textwrap.fill(note, 100) for note in _notes(rows)]
        blocks.append("\n".join([shown.to_string(float_format=_percent, col_space=8), *notes]))
    return "\n\n".join([*blocks, textwrap.fill(KEY, 100)]) + "\n"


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
