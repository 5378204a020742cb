"""Linear risks that shrink toward what a code's words predict, not toward the grand mean.

    logit risk[code] = a + b t[code] + u[code],    u ~ Normal(0, s)

t is a ridge regression of the codes' risks on their tokens. A code's t is learned from other codes
alone, so its own cases count once, b says how far the words can be trusted, and s is the spread
that they leave. The likelihood of this model is thus a cross-validation over codes.

A code with no case gets the logit of its mean risk over u. At u = 0 it would get the median, and
new codes together would have far more events than predicted.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from carebench.stats.arrays import Floats, Indices, Mask
from carebench.stats.procedures.procedure_risk import fit_codes, mean_logits
from carebench.stats.procedures.words import TokenCounts, count_tokens, words, words_and_pieces
from carebench.stats.regression.laplace import FitError, LogisticFit

_FOLD_COUNT = 10
# The ridge's prior: the share of the variance between codes that tokens explain. b corrects it.
_EXPLAINED_SHARE = 0.8
_MIN_VARIANCE = 0.1
# This leaves t within about 0.001 of the exact solution.
_RIDGE_TOLERANCE = 1e-4
# What b must add to the log-likelihood to pay for itself (Akaike).
_MIN_GAIN = 1.0


@dataclass(frozen=True)
class CodeText:
    """Each code's tokens, scaled to length 1 so that a long description has no more say."""

    counts: TokenCounts
    features: csr_array
    folds: Indices

    @classmethod
    def of(cls, codes: Sequence[str], counts: TokenCounts) -> Self:
        lengths = np.sqrt(np.maximum(counts.matrix.power(2).sum(axis=1), 1))
        folds = np.array([crc32(code.encode()) % _FOLD_COUNT for code in codes], dtype=np.intp)
        return cls(counts, csr_array(diags_array(1 / lengths) @ counts.matrix), folds)


@dataclass(frozen=True)
class TextRisks:
    """`average` is the logit of a code with no case and no known token.

    `gain` is the log-likelihood over that of the model with no text.
    """

    logits: Floats
    uses_words: Mask
    average: float
    gain: float = 0.0


def code_texts(codes: Sequence[str], descriptions: Sequence[str]) -> dict[str, CodeText]:
    """The descriptions as `words`, and as `pieces` too. With no word at all, neither."""
    splits = {"words": words, "pieces": words_and_pieces}
    counts = {name: count_tokens(descriptions, split) for name, split in splits.items()}
    return {name: CodeText.of(codes, own) for name, own in counts.items() if own.tokens}


def text_risks(texts: Sequence[CodeText], case_counts: Floats, event_counts: Floats) -> TextRisks:
    """The first text informs the risks, and the next those of new codes that it does not know.

    Without text, or if it predicts backwards (b <= 0), codes shrink toward the grand mean.
    """
    plain, without = _uninformed(case_counts, event_counts)
    if not texts:
        return without
    risks = _informed(texts[0], case_counts, event_counts, plain) or without
    for text in texts[1:]:
        is_unknown = (case_counts == 0) & ~risks.uses_words
        if is_unknown.any() and (other := _informed(text, case_counts, event_counts, plain)):
            is_filled = is_unknown & other.uses_words
            logits = np.where(is_filled, other.logits, risks.logits)
            risks = replace(risks, logits=logits, uses_words=risks.uses_words | is_filled)
    return risks


def risks_by_text(
    texts: Mapping[str, CodeText], case_counts: Floats, event_counts: Floats
) -> dict[str | None, TextRisks]:
    """The risks with no text, under None, and with each of `texts` alone."""
    plain, without = _uninformed(case_counts, event_counts)
    return {None: without} | {
        name: _informed(text, case_counts, event_counts, plain) or without
        for name, text in texts.items()
    }


def useful_texts(
    texts: Mapping[str, CodeText], case_counts: Floats, event_counts: Floats
) -> list[str]:
    """The names of the texts that predict held-out codes better than none does, best first."""
    risks = risks_by_text(texts, case_counts, event_counts)
    useful = [name for name in texts if risks[name].gain > _MIN_GAIN]
    return sorted(useful, key=lambda name: -risks[name].gain)


def _uninformed(case_counts: Floats, event_counts: Floats) -> tuple[LogisticFit, TextRisks]:
    plain, logits = fit_codes(case_counts, event_counts)
    average = _average(plain)
    logits[case_counts == 0] = average
    return plain, TextRisks(logits, np.zeros(len(logits), dtype=bool), average)


def _average(plain: LogisticFit) -> float:
    return float(mean_logits(plain.coefficients[:1], plain.group_sd)[0])


def _informed(
    text: CodeText, case_counts: Floats, event_counts: Floats, plain: LogisticFit
) -> TextRisks | None:
    predictions = _predictions(text, case_counts, event_counts, plain)
    try:
        fit, logits = fit_codes(case_counts, event_counts, predictions[:, None])
    except FitError:
        return None
    if fit.coefficients[1] <= 0:
        return None
    is_new, uses_words, average = case_counts == 0, predictions != 0, _average(plain)
    logits[is_new] = mean_logits(logits[is_new], fit.group_sd)
    logits[is_new & ~uses_words] = average
    return TextRisks(logits, uses_words, average, fit.log_likelihood - plain.log_likelihood)


def _predictions(
    text: CodeText, case_counts: Floats, event_counts: Floats, plain: LogisticFit
) -> Floats:
    """t for every code: from the other folds, or from all of them for a code with no case.

    Near the plain fit, a code's cases are like one measurement of its effect, u + (r - n p) / W,
    with variance 1 / W, where W = n p (1 - p). The part of s that tokens leave adds to that.
    """
    seen = np.flatnonzero(case_counts)
    effects, variance = plain.group_effects[seen], max(plain.group_sd**2, _MIN_VARIANCE)
    risks = expit(plain.coefficients[0] + effects)
    expected = case_counts[seen] * risks
    information = expected * (1 - risks)
    measured = effects + (event_counts[seen] - expected) / information
    precision = 1 / (1 / information + (1 - _EXPLAINED_SHARE) * variance)
    # The last fit leaves out no fold.
    precisions = precision[:, None] * (text.folds[seen, None] != np.arange(_FOLD_COUNT + 1))
    features = text.features[:, np.flatnonzero(case_counts @ text.features)]
    weights = _ridge(features[seen], measured, precisions, 1 / (_EXPLAINED_SHARE * variance))
    fits = np.where(case_counts > 0, text.folds, _FOLD_COUNT)
    return np.asarray((features @ weights)[np.arange(len(fits)), fits])


def _ridge(features: csr_array, targets: Floats, precisions: Floats, penalty: float) -> Floats:
    """Solve (X' D X + penalty) w = X' D targets, with each column of `precisions` as D."""
    transposed = features.T.tocsr()
    shape = (features.shape[1], precisions.shape[1])

    def apply(flat: Floats) -> Floats:
        product = transposed @ (precisions * (features @ flat.reshape(shape)))
        return np.asarray(product.ravel() + penalty * flat)

    right = (transposed @ (precisions * targets[:, None])).ravel()
    system = LinearOperator((len(right), len(right)), apply, dtype=np.float64)
    return np.asarray(cg(system, right, rtol=_RIDGE_TOLERANCE)[0].reshape(shape))
