"""Scores and models on a sample of cases: each alone, and in pairs (the paper's Tables 1 to 3)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from carebench.fits.surgical.cases import Cases
from carebench.fits.tables import Row
from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.evaluation.delong import Placements
from carebench.stats.evaluation.estimate import Estimate
from carebench.stats.evaluation.reclassification import idi, nagelkerke_r2, nri

# Each method, and the baselines that it is tested against.
PAIRS = {
    "text_svm": ("cpt_svm", "cpt_ranges", "rvu", "code"),
    "cpt_svm": ("cpt_ranges", "rvu"),
    "code_and_words": ("code", "text_svm"),
    "code_and_pieces": ("code", "code_and_words"),
    "model_with_text": ("model",),
    "model_with_labs_and_text": ("model_with_labs", "model_with_text"),
}


@dataclass(frozen=True)
class Predictions:
    """A method's scores and risks for rows that stand for `counts` cases. NaN is no score."""

    scores: Floats
    risks: Floats | None
    is_event: Mask
    counts: Floats

    def among(self, is_kept: Mask) -> Self:
        """Some of the scored rows. For all of them it is `scored`, which is sorted only once."""
        return self.scored if np.array_equal(is_kept, self.is_scored) else self._take(is_kept)

    @cached_property
    def scored(self) -> Self:
        # A new object even if all are scored, since a cycle would keep the arrays in memory.
        return self._take(slice(None) if self.is_scored.all() else self.is_scored)

    def _take(self, is_kept: Mask | slice) -> Self:
        risks = None if self.risks is None else self.risks[is_kept]
        return type(self)(self.scores[is_kept], risks, self.is_event[is_kept], self.counts[is_kept])

    @cached_property
    def is_scored(self) -> Mask:
        return ~np.isnan(self.scores)

    @cached_property
    def sample(self) -> Row:
        """The counts, and whether they are enough: a variance needs two of each outcome."""
        cases, events = int(self.counts.sum()), int(self.counts @ self.is_event)
        status = "ok" if min(events, cases - events) >= 2 else "too_few_events"
        return {"case_count": cases, "event_count": events, "status": status}

    @cached_property
    def placements(self) -> Placements:
        # Rounded so that float noise breaks no tie.
        return Placements.of(self.scores.round(12), self.is_event, self.counts)

    @cached_property
    def auc(self) -> Estimate:
        return self.placements.auc()

    @cached_property
    def r2(self) -> float | None:
        return None if self.risks is None else nagelkerke_r2(self.risks, self.is_event, self.counts)


def samples(cases: Cases) -> Iterator[tuple[Row, Indices]]:
    """Each split; and where there are several years, each split's cases in each of them."""
    years = np.unique(cases.years[cases.years >= 0]).tolist()
    for split, is_in in {"train": ~cases.is_validation, "validation": cases.is_validation}.items():
        yield {"split": split}, np.flatnonzero(is_in)
        for year in years if len(years) > 1 else []:
            key = {"split": f"{split}_{year}", "operation_year": year}
            yield key, np.flatnonzero(is_in & (cases.years == year))


def performance(methods: dict[str, Predictions]) -> Iterator[Row]:
    for method, predictions in methods.items():
        scored = predictions.scored
        row = {"method": method} | scored.sample
        if row["status"] == "ok":
            row |= _interval("auc", scored.auc, 0, 1) | {"r2": scored.r2}
        yield row


def comparisons(methods: dict[str, Predictions]) -> Iterator[Row]:
    """Each pair, on the cases that both methods score."""
    for method, baselines in PAIRS.items():
        for baseline in baselines:
            if method in methods and baseline in methods:
                is_shared = methods[method].is_scored & methods[baseline].is_scored
                pair = methods[method].among(is_shared), methods[baseline].among(is_shared)
                yield {"method": method, "baseline_method": baseline} | _compare(*pair)


def _compare(new: Predictions, old: Predictions) -> Row:
    if new.sample["status"] != "ok":
        return new.sample
    gain = new.placements.gain_over(old.placements)
    row = new.sample | _interval("auc_difference", gain, -1, 1) | {"delong_p": gain.p_value}
    row |= {"auc": new.auc.value, "baseline_auc": old.auc.value}
    row |= {"r2": new.r2, "baseline_r2": old.r2}
    if new.risks is not None and old.risks is not None:
        row |= _interval("nri", nri(new.risks, old.risks, new.is_event, new.counts), -2, 2)
        row |= _interval("idi", idi(new.risks, old.risks, new.is_event, new.counts), -2, 2)
    return row


def _interval(name: str, estimate: Estimate, least: float, most: float) -> Row:
    lower, upper = estimate.interval
    ends = {f"{name}_lower": max(lower, least), f"{name}_upper": min(upper, most)}
    return {name: estimate.value} | ends
