"""A simulated surgical registry, with the truth that it was drawn from.

Prevalences and event rates follow Bilimoria 2013 (Appendix 1, Tables 2 and 3). The effects are
invented. One hidden frailty makes the risk factors occur together, and is higher in riskier
procedures and in some hospitals. Age and indication act in ways that the universal model cannot
fully capture, as they would in life.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv
from scipy.optimize import brentq
from scipy.special import expit, ndtri

from carebench.demo.procedure_codes import COLECTOMY_CODES, simulate_procedures
from carebench.stats.arrays import Floats, Indices, Mask

# Correlation with frailty, then each level's share and effect on the logit, mildest first.
FACTORS: dict[str, tuple[float, dict[Any, tuple[float, float]]]] = {
    "sex": (0.1, {"female": (0.573, 0), "male": (0.427, 0.15)}),
    "functional_status": (0.6, {"independent": (0.951, 0), "partially_dependent": (0.037, 0.55),
                                "totally_dependent": (0.012, 0.9)}),
    "emergency": (0.3, {0: (0.887, 0), 1: (0.113, 0.55)}),
    "asa_class": (0.75, {1: (0.09, 0), 2: (0.46, 0), 3: (0.383, 0.8), 4: (0.064, 1.4),
                         5: (0.003, 1.8)}),
    "steroid_use": (0.3, {0: (0.969, 0), 1: (0.031, 0.4)}),
    "ascites": (0.4, {0: (0.994, 0), 1: (0.006, 0.7)}),
    "sepsis": (0.5, {"none": (0.931, 0), "sirs": (0.039, 0.5), "sepsis": (0.024, 0.7),
                     "septic_shock": (0.006, 1.2)}),
    "ventilator": (0.65, {0: (0.993, 0), 1: (0.007, 0.7)}),
    "disseminated_cancer": (0.25, {0: (0.98, 0), 1: (0.02, 0.8)}),
    "diabetes": (0.4, {"no": (0.848, 0), "oral": (0.094, 0.05), "insulin": (0.058, 0.2)}),
    "hypertension": (0.55, {0: (0.534, 0), 1: (0.466, 0.1)}),
    "previous_cardiac_event": (0.5, {0: (0.926, 0), 1: (0.074, 0.2)}),
    "heart_failure": (0.55, {0: (0.991, 0), 1: (0.009, 0.45)}),
    "dyspnea": (0.45, {0: (0.911, 0), 1: (0.089, 0.3)}),
    "smoker": (0.05, {0: (0.807, 0), 1: (0.193, 0.2)}),
    "copd": (0.45, {0: (0.951, 0), 1: (0.049, 0.35)}),
    "dialysis": (0.55, {0: (0.984, 0), 1: (0.016, 0.5)}),
    "acute_renal_failure": (0.55, {0: (0.995, 0), 1: (0.005, 0.45)}),
}  # fmt: skip
INDICATIONS = {
    "diverticulitis": (0.185, -0.3), "neoplasm": (0.473, -0.1), "enteritis_colitis": (0.057, 0.0),
    "other": (0.166, 0.1), "volvulus": (0.018, 0.1), "hemorrhage": (0.017, 0.3),
    "obstruction_perforation": (0.061, 0.4), "vascular_insufficiency": (0.023, 0.7),
}  # fmt: skip
# The event rate, and how strongly the patient and the procedure bear on it.
OUTCOMES = {
    "mortality": (0.013, 1.3, 0.7),
    "morbidity": (0.09, 0.8, 0.9),
    "pneumonia": (0.012, 0.85, 0.8),
    "cardiac": (0.008, 0.95, 0.6),
    "ssi": (0.036, 0.3, 1.0),
    "uti": (0.015, 0.55, 0.6),
    "vte": (0.009, 0.5, 0.7),
    "renal_failure": (0.006, 0.9, 0.8),
}
MISSING_RATES = {"bmi": 0.03, "functional_status": 0.01, "asa_class": 0.005, "smoker": 0.02}
HOSPITAL_SD = 0.3
_UNKNOWN_OUTCOME_RATE = 0.002
_FIRST_DAY, _DAY_COUNT = np.datetime64("2021-01-01"), 4 * 365


@dataclass(frozen=True)
class Registry:
    """Three feeds, and by outcome each case's true risk and each hospital's true log odds ratio.

    A true risk includes the effect of the case's hospital. Hospitals are in the order of their ids.
    """

    surgical_cases: pa.Table
    procedures: pa.Table
    surgeon_ratings: pa.Table
    risks: dict[str, Floats]
    hospital_effects: dict[str, Floats]

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for feed in ("surgical_cases", "procedures", "surgeon_ratings"):
            csv.write_csv(getattr(self, feed), folder / f"{feed}.csv")


def write(folder: Path) -> None:
    simulate_registry().write(folder)


def simulate_registry(
    case_count: int = 20_000, hospital_count: int = 30, code_count: int = 400, seed: int = 2013
) -> Registry:
    """Four years of operations. A tenth of them are on a patient who has had another."""
    random = np.random.default_rng(seed)
    procedures = simulate_procedures(code_count, random)
    codes = random.choice(code_count, case_count, p=procedures.shares)
    volumes = random.lognormal(0, 0.6, hospital_count)
    hospitals = random.choice(hospital_count, case_count, p=volumes / volumes.sum())
    frailty = 0.35 * procedures.effects[codes] + random.normal(0, 0.2, hospital_count)[hospitals]
    frailty += random.normal(size=case_count)
    frailty = (frailty - frailty.mean()) / frailty.std()
    predictors, patient_effects = _patients(frailty, codes < len(COLECTOMY_CODES), random)

    risks, hospital_effects = {}, {}
    for outcome_id, (rate, patient_weight, procedure_weight) in OUTCOMES.items():
        code_effects = procedure_weight * procedures.effects + random.normal(0, 0.15, code_count)
        effects = hospital_effects[outcome_id] = random.normal(0, HOSPITAL_SD, hospital_count)
        logits = patient_weight * patient_effects + code_effects[codes] + effects[hospitals]
        risks[outcome_id] = _risks_with_mean(logits, rate)
    events = _draw_events(risks, random)
    is_unknown = random.random(case_count) < _UNKNOWN_OUTCOME_RATE

    patients = np.arange(case_count)
    returning = random.random(case_count) < 0.1
    patients[returning] = random.integers(case_count, size=returning.sum())
    cases = {
        "case_id": _ids("C", case_count, np.arange(case_count)),
        "patient_id": _ids("P", case_count, patients),
        "provider_id": _ids("H", hospital_count, hospitals),
        "operation_date": _FIRST_DAY + random.integers(_DAY_COUNT, size=case_count),
        "procedure_code": procedures.table["procedure_code"].take(codes),
        **predictors,
        **{name: pa.array(events[name].astype(np.int8), mask=is_unknown) for name in OUTCOMES},
    }
    return Registry(pa.table(cases), procedures.table, _ratings(random), risks, hospital_effects)


def _patients(
    frailty: Floats, is_colectomy: Mask, random: np.random.Generator
) -> tuple[dict[str, pa.Array], Floats]:
    """The predictors as recorded, and their joint effect on the logit."""

    def correlated(correlation: float) -> Floats:
        noise = random.normal(size=len(frailty))
        return correlation * frailty + float(np.sqrt(1 - correlation**2)) * noise

    def draw(correlation: float, levels: dict[Any, tuple[float, float]]) -> tuple[Indices, Floats]:
        shares, effects = np.array(list(levels.values())).T
        picks = np.searchsorted(ndtri(np.cumsum(shares)[:-1]), correlated(correlation))
        return picks, effects[picks]

    def is_missing(name: str) -> Mask:
        # Emergencies leave less time for the form, so values are missing at random, not completely.
        rate = MISSING_RATES.get(name, 0.0) * (1 + 2 * draws["emergency"][0])
        return random.random(len(frailty)) < rate

    age = np.clip(np.round(57 + 16 * correlated(0.5)), 18, 100)
    bmi = np.round(np.exp(3.35 + 0.24 * correlated(0.05)), 1)
    draws = {name: draw(*factor) for name, factor in FACTORS.items()}
    indications, indication_effects = draw(0.3, INDICATIONS)
    total = 0.022 * np.maximum(age - 55, 0) + 0.4 * (bmi < 18.5) + 0.15 * (bmi >= 40)
    total += sum(effects for _, effects in draws.values()) + is_colectomy * indication_effects
    columns = {"age": pa.array(age.astype(int)), "bmi": pa.array(bmi, mask=is_missing("bmi"))}
    for name, (picks, _) in draws.items():
        levels = pa.array(list(FACTORS[name][1]))
        columns[name] = levels.take(pa.array(picks, mask=is_missing(name)))
    columns["indication"] = pa.array(list(INDICATIONS)).take(
        pa.array(indications, mask=~is_colectomy)
    )
    return columns, total


def _risks_with_mean(logits: Floats, rate: float) -> Floats:
    shift = brentq(lambda shift: expit(logits + shift).mean() - rate, -20, 5, xtol=1e-3)
    return np.asarray(expit(logits + shift))


def _draw_events(risks: dict[str, Floats], random: np.random.Generator) -> dict[str, Mask]:
    """Every complication is also morbidity, so its risk is capped at that of morbidity."""
    morbidity = risks["morbidity"]
    events = {name: random.random(len(morbidity)) < risks[name] for name in list(OUTCOMES)[:2]}
    for name in list(OUTCOMES)[2:]:
        risks[name] = np.minimum(risks[name], morbidity)
        is_drawn = random.random(len(morbidity)) < risks[name] / morbidity
        events[name] = events["morbidity"] & is_drawn
    return events


def _ratings(random: np.random.Generator) -> pa.Table:
    """Eighty surgeons rate ten scenarios on five points."""
    scenarios, raters = np.divmod(np.arange(800), 80)
    ratings = random.uniform(1.5, 4.5, 10)[scenarios] + random.normal(0, 0.8, 800)
    return pa.table(
        {
            "scenario_id": _ids("S", 10, scenarios),
            "rater_id": _ids("R", 80, raters),
            "rating": np.clip(np.round(ratings), 1, 5).astype(int),
        }
    )


def _ids(prefix: str, count: int, numbers: Indices) -> pa.Array:
    width = len(str(count))
    return pa.array([f"{prefix}{number + 1:0{width}}" for number in range(count)]).take(numbers)
