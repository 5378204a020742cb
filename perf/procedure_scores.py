"""Time the Text SVM beside LIBLINEAR and LIBSVM, and DeLong's test beside pROC.

    python perf/procedure_scores.py [TITLES]

TITLES is a file with a code and a description on each line, such as CMS's ICD-9 short titles. Its
real vocabulary is timed beside the simulated one. pROC needs Rscript with that package.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from liblinear import liblinearutil
from libsvm import svmutil
from scipy.sparse import csr_array, csr_matrix
from scipy.special import expit

from carebench.demo.procedure_codes import simulate_procedures
from carebench.stats.evaluation.delong import Placements
from carebench.stats.evaluation.discrimination import auc
from carebench.stats.procedures.svm import svm_weights
from carebench.stats.procedures.tally import Tally, as_points
from carebench.stats.procedures.words import count_tokens, words
from timing import print_table, timed

CODE_COUNT = 2805
PROCEDURES = simulate_procedures(CODE_COUNT, np.random.default_rng(0))
PROC = """
suppressMessages(library(pROC))
x <- matrix(readBin(commandArgs(TRUE)[1], "double", 1e8), ncol = 3)
curve <- function(i) roc(x[, 1], x[, i], levels = 0:1, direction = "<")
run <- function() roc.test(curve(2), curve(3), method = "delong")$statistic
cat(min(replicate(3, system.time(z <<- run())[["elapsed"]])), sprintf("%.15g", z))
"""


def draw(case_count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each case's code, and an outcome about as rare as death."""
    random = np.random.default_rng(seed)
    codes = random.choice(CODE_COUNT, case_count, p=PROCEDURES.shares)
    return codes, (random.random(case_count) < expit(PROCEDURES.effects[codes] - 4.6)) * 1.0


def totals(codes: np.ndarray, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return Tally.of(codes, events, np.zeros_like(codes), CODE_COUNT).totals


def compare_svm(name: str, features: csr_array, case_count: int, peer: str) -> dict[str, object]:
    """Our time includes counting the cases. A peer's leaves out building its rows."""
    codes, events = draw(case_count, seed=1)
    seconds, weights = timed(lambda: svm_weights(features, *totals(codes, events), 1.0), 5)
    rows = csr_matrix(features[codes])
    options = f"-q -c 1 -w1 {0.5 / events.mean()} -w0 {0.5 / (1 - events.mean())}"
    if peer == "LIBSVM":
        problem = svmutil.svm_problem(events, rows)
        peer_seconds, model = timed(lambda: svmutil.svm_train(problem, f"{options} -t 0"), 1)
        vectors = rows[np.array(model.get_sv_indices()) - 1]
        peer_weights = np.ravel(model.get_sv_coef()) @ vectors
    else:
        problem, flags = liblinearutil.problem(events, rows), peer.partition(" ")[2]
        train = partial(liblinearutil.train, problem, f"{options} -B 1 {flags}")
        peer_seconds, model = timed(train, 3 if flags else 1)
        peer_weights = np.zeros(len(weights))
        found = model.get_decfun()[0]
        peer_weights[: len(found)] = found
    peer_weights *= 1 if model.get_labels()[0] == 1 else -1
    new_codes, new_events = draw(500_000, seed=2)
    return {
        "words": name,
        "cases": f"{case_count:,}",
        "peer": peer,
        "carebench (s)": seconds,
        "peer (s)": peer_seconds,
        "times faster": round(peer_seconds / seconds),
        "largest gap in a weight": np.abs(weights - peer_weights).max(),
        "our AUC": auc((features @ weights)[new_codes], new_events),
        "peer's AUC": auc((features @ peer_weights)[new_codes], new_events),
    }


def delong_z(new: np.ndarray, old: np.ndarray, events: np.ndarray, counts: np.ndarray) -> float:
    gain = Placements.of(new, events > 0, counts).gain_over(Placements.of(old, events > 0, counts))
    return gain.value / gain.variance**0.5


def compare_delong(case_count: int, *, is_by_code: bool) -> dict[str, object]:
    """Two scores of the code, which a build counts by code; or two that differ for every case."""
    codes, events = draw(case_count, seed=3)
    by_code = PROCEDURES.effects, PROCEDURES.table["work_rvu"].to_numpy()
    noise = np.random.default_rng(4).normal(size=(2, case_count)) * (not is_by_code)
    new, old = (scores[codes] + own for scores, own in zip(by_code, noise, strict=True))

    def ours() -> float:
        if not is_by_code:
            return delong_z(new, old, events, np.ones(case_count))
        points, outcomes, counts = as_points(*totals(codes, events))
        return delong_z(by_code[0][points], by_code[1][points], outcomes, counts)

    seconds, z = timed(ours, 5)
    with NamedTemporaryFile() as file:
        np.concatenate([events, new, old]).tofile(file.name)
        output = subprocess.check_output(["Rscript", "-e", PROC, file.name], text=True)
    peer_seconds, peer_z = map(float, output.split())
    return {
        "scores": "of the code" if is_by_code else "of the case",
        "cases": f"{case_count:,}",
        "carebench (s)": seconds,
        "pROC (s)": peer_seconds,
        "times faster": round(peer_seconds / seconds),
        "gap in z": abs(z - peer_z),
    }


if __name__ == "__main__":
    vocabularies = {"simulated": PROCEDURES.table["procedure_description"].to_pylist()}
    for path in map(Path, sys.argv[1:]):
        lines = path.read_text("latin-1").splitlines()[:CODE_COUNT]
        vocabularies["real"] = [line.partition(" ")[2] for line in lines]
    peers = dict.fromkeys(["LIBLINEAR", "LIBLINEAR -s 2", "LIBLINEAR -s 2 -e 1e-6"], 152_290)
    peers["LIBSVM"] = 20_000
    print_table(
        [
            compare_svm(name, count_tokens(descriptions, words).matrix, case_count, peer)
            for name, descriptions in vocabularies.items()
            for peer, case_count in peers.items()
        ]
    )
    print()
    print_table([compare_delong(1_414_006, is_by_code=by_code) for by_code in (True, False)])
