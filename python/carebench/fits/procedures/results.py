"""Fit every outcome's scores and models, and gather what the marts are made from."""

import json
import logging
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pyarrow as pa

from carebench.fits.procedures import evaluation
from carebench.fits.procedures.codes import Codes
from carebench.fits.procedures.evaluation import Predictions
from carebench.fits.procedures.models import Model, fit_pair
from carebench.fits.procedures.patients import Block
from carebench.fits.procedures.schemas import SCHEMA
from carebench.fits.procedures.scores import Score, fit_scores
from carebench.fits.procedures.vocabulary import code_words
from carebench.fits.surgical.cases import Cases
from carebench.fits.surgical.risk_model import events_status
from carebench.fits.tables import Row, Tables
from carebench.stats.arrays import Floats, Indices
from carebench.stats.procedures.svm import TunedSvm
from carebench.stats.procedures.tally import Tally, as_points, count_by_code
from carebench.stats.regression.laplace import FitError

log = logging.getLogger(__name__)


def fit_complexity(cases: Cases, codes: Codes, factors: Block, labs: Block) -> pa.Table:
    """One row, with each table of `schemas.TABLES` as a list."""
    study = _Study(cases, codes, factors, labs, list(evaluation.samples(cases)))
    is_trained = np.bincount(cases.codes[~cases.is_validation], minlength=len(codes.rvus)) > 0
    counts = cases.texts["words"].counts if cases.texts else None
    described = code_words(cases.procedure_codes, counts, is_trained)
    study.tables.add("code_words", {}, described)
    log.info(
        "Procedure complexity: %s codes, %s with no description, %s with no known word, "
        "%s with several descriptions.",
        f"{len(described):,}",
        f"{sum(not row['words'] for row in described):,}",
        f"{sum(bool(row['words']) and not row['known_word_count'] for row in described):,}",
        f"{np.count_nonzero(codes.description_counts > 1):,}",
    )
    if not cases.texts:
        log.info(
            "Procedure complexity: text scores need `procedure_description`, in `surgical_cases` "
            "or `procedures`. If your codes are names, give them in both columns."
        )
    for outcome_id, outcome in cases.outcomes.items():
        if not np.isnan(outcome).all():
            study.add_outcome({"outcome_id": outcome_id}, outcome)
    return study.tables.to_arrow()


@dataclass(frozen=True)
class _Study:
    cases: Cases
    codes: Codes
    factors: Block
    labs: Block
    samples: list[tuple[Row, Indices]]
    tables: Tables = field(default_factory=lambda: Tables(SCHEMA))

    def add_outcome(self, key: Row, outcome: Floats) -> None:
        cases = self.cases
        rows = np.flatnonzero(~np.isnan(outcome) & ~cases.is_validation)
        if (status := events_status(outcome[rows])) != "ok":
            self._add_failure(key, "text_svm", "liblinear", status)
            return
        tally = Tally.of(cases.codes[rows], outcome[rows], cases.folds[rows], len(self.codes.rvus))
        scores = fit_scores(self.codes, cases.texts, tally)
        self._add_scores(key, scores)
        models = {}
        if "text_svm" in scores and (svm := scores["text_svm"].svm):
            counts = cases.texts["words"].counts
            is_known = tally.totals[0] @ counts.matrix > 0
            words = list(compress(counts.tokens, is_known))
            self.tables.add("weights", key, [{"words": words, "weights": svm.weights[is_known]}])
            models = self._add_models(key, svm, rows, outcome)
        for sample, sample_rows in self.samples:
            if len(known := sample_rows[~np.isnan(outcome[sample_rows])]):
                self._add_evaluation(key | sample, scores, models, known, outcome[known])

    def _add_scores(self, key: Row, scores: dict[str, Score]) -> None:
        codes = self.cases.procedure_codes
        for method, score in scores.items():
            is_scored = ~np.isnan(score.by_code)
            row = {
                "method": method,
                "procedure_codes": list(compress(codes, is_scored)),
                "scores": score.by_code[is_scored],
                "observed_counts": score.observed_counts,
            }
            self.tables.add("scores", key, [row])
            if score.engine:
                self._add_fit(key, method, score.engine, "ok", score.diagnostics)

    def _add_models(
        self, key: Row, svm: TunedSvm, rows: Indices, outcome: Floats
    ) -> dict[str, Model]:
        pairs: dict[tuple[str, str], tuple[Block | None, Indices]] = {
            ("model", "model_with_text"): (None, rows)
        }
        if self.labs.patients.terms:
            tested = rows[self.labs.has_value[rows]]
            pairs["model_with_labs", "model_with_labs_and_text"] = (self.labs, tested)
        models: dict[str, Model] = {}
        for methods, (labs, own) in pairs.items():
            status = events_status(outcome[own])
            try:
                if status == "ok":
                    pair = fit_pair(
                        self.cases, self.codes, svm, self.factors, labs, own, outcome[own]
                    )
                    models |= zip(methods, pair, strict=True)
            except FitError:
                status = "not_converged"
            for method in methods:
                if status == "ok":
                    self._add_fit(key, method, "newton", status, {})
                    self.tables.add(
                        "predictors", key | {"method": method}, models[method].predictors()
                    )
                else:
                    self._add_failure(key, method, "newton", status)
        return models

    def _add_evaluation(
        self,
        key: Row,
        scores: dict[str, Score],
        models: dict[str, Model],
        rows: Indices,
        events: Floats,
    ) -> None:
        codes, code_count = self.cases.codes[rows], len(self.codes.rvus)
        points, outcomes, counts = as_points(*count_by_code(codes, events, code_count))
        of_scores = {
            method: Predictions(
                score.by_code[points],
                None if score.risks is None else score.risks[points],
                outcomes > 0,
                counts,
            )
            for method, score in scores.items()
        }
        risks = {method: model.risks[rows] for method, model in models.items()}
        is_event, ones = events > 0, np.ones(len(rows))
        of_models = {name: Predictions(own, own, is_event, ones) for name, own in risks.items()}
        self.tables.add("performance", key, evaluation.performance(of_scores | of_models))
        self.tables.add("comparisons", key, evaluation.comparisons(of_scores | of_models))

    def _add_fit(self, key: Row, method: str, engine: str, status: str, diagnostics: Row) -> None:
        row = {"method": method, "engine": engine, "status": status}
        self.tables.add("fits", key, [row | {"diagnostics": json.dumps(diagnostics)}])

    def _add_failure(self, key: Row, method: str, engine: str, status: str) -> None:
        self._add_fit(key, method, engine, status, {})
        rows = ({"split": split, "status": status} for split in ("train", "validation"))
        self.tables.add("performance", key | {"method": method}, rows)
