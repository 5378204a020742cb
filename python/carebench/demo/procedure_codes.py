"""Invented procedures whose words carry most of their risk.

The codes have five digits, but only the colectomy codes mean what they do in CPT.
"""

from dataclasses import dataclass
from math import prod

import numpy as np
import pyarrow as pa

from carebench.stats.arrays import Floats

# What each word, or part of a word, adds to a procedure's logit.
APPROACHES = {"open": 0.4, "laparoscopic": -0.4, "robotic": -0.3, "percutaneous": -0.5, "": 0.0}
EXTENTS = {"radical": 0.6, "total": 0.3, "partial": 0.0, "limited": -0.4, "repeat": 0.3, "": -0.1}
ORGANS = {
    "dermat": -0.9, "mamm": -1.1, "arthr": -0.7, "oste": -0.2, "lamin": -0.4, "ten": -1.0,
    "rhin": -1.0, "laryng": 0.1, "pneumon": 0.8, "cardi": 1.0, "aort": 1.1, "arteri": 0.5,
    "phleb": -0.6, "splen": 0.5, "esophag": 1.1, "gastr": 0.4, "enter": 0.7, "proct": 0.3,
    "hepat": 0.8, "pancreat": 1.2, "herni": -0.7, "nephr": 0.2, "cyst": 0.3, "prostat": -0.4,
    "hyster": -0.4, "thyroid": -1.0, "crani": 0.8, "neur": -0.5,
}  # fmt: skip
ACTIONS = {"ectomy": 0.4, "ostomy": 0.3, "otomy": 0.0, "oplasty": -0.2, "opexy": -0.4}
EXTRAS = {"with graft": 0.3, "with drainage": 0.2, "with biopsy": -0.1, "": 0.0}
UNEXPLAINED_SD = 0.35

COLECTOMY_CODES = (
    44140, 44141, 44143, 44144, 44145, 44146, 44147, 44150,
    44151, 44160, 44204, 44205, 44206, 44207, 44208, 44210,
)  # fmt: skip
_FIRST_LAPAROSCOPIC_COLECTOMY = 44204
_TOTAL_COLECTOMIES = (44150, 44151, 44210)
_COLECTOMY_SHARE = 0.07


@dataclass(frozen=True)
class Procedures:
    """The `procedures` feed, colectomies first, with each code's true effect and share of cases."""

    table: pa.Table
    effects: Floats
    shares: Floats


def simulate_procedures(code_count: int, random: np.random.Generator) -> Procedures:
    """A few common codes and a long tail of rare ones. An organ's codes lie together."""
    parts = (APPROACHES, EXTENTS, ORGANS, ACTIONS, EXTRAS)
    shape = [len(part) for part in parts]
    count = code_count - len(COLECTOMY_CODES)
    picks = np.unravel_index(random.choice(prod(shape), count, replace=False), shape)
    words = [np.array(list(part))[pick] for part, pick in zip(parts, picks, strict=True)]
    effects = sum(np.array([*part.values()])[pick] for part, pick in zip(parts, picks, strict=True))
    descriptions = [
        " ".join(f"{approach} {extent} {organ}{action} {extra}".split())
        for approach, extent, organ, action, extra in zip(*words, strict=True)
    ]
    numbers = np.setdiff1d(np.arange(10_000, 70_000), COLECTOMY_CODES)
    codes = np.empty(count, dtype=int)
    codes[np.argsort(picks[2], stable=True)] = np.sort(random.choice(numbers, count, replace=False))

    colon_descriptions, colon_effects = zip(*map(_colectomy, COLECTOMY_CODES), strict=True)
    effects = np.append(colon_effects, effects) + random.normal(0, UNEXPLAINED_SD, code_count)
    colon_shares = random.dirichlet(np.full(len(COLECTOMY_CODES), 2.0)) * _COLECTOMY_SHARE
    tail = (np.arange(count) + 1 + count / 100) ** -2.0
    table = pa.table(
        {
            "procedure_code": np.append(COLECTOMY_CODES, codes).astype(str),
            "procedure_description": [*colon_descriptions, *descriptions],
            "work_rvu": np.round(14 * np.exp(0.4 * effects + random.normal(0, 0.3, code_count)), 2),
        }
    )
    shares = np.append(colon_shares, tail / tail.sum() * (1 - _COLECTOMY_SHARE))
    return Procedures(table, effects, shares)


def _colectomy(code: int) -> tuple[str, float]:
    approach = "laparoscopic" if code >= _FIRST_LAPAROSCOPIC_COLECTOMY else "open"
    extent = "total" if code in _TOTAL_COLECTOMIES else "partial"
    description = f"{approach} {extent} colectomy variant {COLECTOMY_CODES.index(code) + 1}"
    return description, APPROACHES[approach] + EXTENTS[extent] + ACTIONS["ectomy"] + 0.5
