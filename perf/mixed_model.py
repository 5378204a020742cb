"""Time one logistic model with a random intercept per hospital, beside GPBoost.

    python perf/mixed_model.py [CASES ...]

Both get the same dense matrix and no prior. Our time includes finding the distinct rows and the
standard errors; GPBoost's has no standard errors, and is the better of one thread and two. Its
default tolerance stops short of the maximum, so it is also run, untimed, with a tight one.
"""

import resource
import sys
from collections.abc import Iterator
from functools import partial

import gpboost
import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from carebench.demo.surgical_registry import FACTORS, Registry, simulate_registry
from carebench.stats.procedures.procedure_risk import fit_codes
from carebench.stats.procedures.tally import Tally
from carebench.stats.regression.design_matrix import DesignMatrix
from carebench.stats.regression.imputation import fit_imputation
from carebench.stats.regression.laplace import LogisticFit, fit_logistic
from carebench.stats.regression.terms import Predictor, expand
from timing import print_table, timed

HOSPITAL_COUNT, CODE_COUNT = 393, 2805
BREAKS = {"age": [65, 75, 85], "bmi": [18.5, 25, 30, 35, 40], "asa_class": [3, 4]}


def universal_problems(registry: Registry, outcomes: list[str]) -> Iterator[tuple[np.ndarray, ...]]:
    """Each outcome's columns (intercept first, linear risk last), events and hospitals."""
    cases = registry.surgical_cases.to_pandas()
    case_count = len(cases)
    values, terms = [], []
    for position, name in enumerate(BREAKS | FACTORS):
        levels = [] if name in BREAKS else list(FACTORS[name][1])
        values.append(
            cases[name].map({v: i for i, v in enumerate(levels)}) if levels else cases[name]
        )
        predictor = Predictor(name, position, list(map(str, levels)), BREAKS.get(name, ()))
        terms += predictor.terms()[1:]
    matrix = expand(np.column_stack(values).astype(float), terms)
    matrix = fit_imputation(matrix, np.ones(case_count), np.ones(len(terms), bool)).fill(matrix)
    codes, folds = pd.factorize(cases["procedure_code"])[0], np.arange(case_count) % 5
    for outcome in outcomes:
        events = cases[outcome].fillna(0).to_numpy(float)
        tally = Tally.of(codes, events, folds, CODE_COUNT)
        by_fold = tally.cross_fit(lambda n, r: fit_codes(n, r)[1], fit_codes(*tally.totals)[1])
        columns = np.column_stack([np.ones(case_count), matrix, by_fold[folds, codes]])
        yield columns, events, pd.factorize(cases["provider_id"])[0]


def ours(columns: np.ndarray, events: np.ndarray, hospitals: np.ndarray) -> LogisticFit:
    # A build finds the distinct rows in SQL, once for all outcomes. Here a random projection does.
    keys = np.random.default_rng(0).integers(1, 2**30, columns.shape[1]).astype(float)
    keys[-1] = 0
    index, distinct = pd.factorize(columns @ keys)
    rows = np.empty(len(distinct), dtype=int)
    rows[index] = np.arange(len(index))
    design = DesignMatrix(columns[rows, :-1], index, columns[:, -1:].copy())
    return fit_logistic(design, events, groups=hospitals, prior_sd=np.inf)


def peer(problem: tuple[np.ndarray, ...], threads: int, **params: float) -> gpboost.GPModel:
    columns, events, hospitals = problem
    model = gpboost.GPModel(
        group_data=hospitals, likelihood="bernoulli_logit", num_parallel_threads=threads
    )
    model.fit(y=events, X=columns, params=params)
    return model


def largest_gap(fit: LogisticFit, model: gpboost.GPModel) -> float:
    return np.abs((np.ravel(model.get_coef()) - fit.coefficients) / fit.standard_errors).max()


def compare(case_count: int) -> dict[str, object]:
    registry = simulate_registry(case_count, HOSPITAL_COUNT, CODE_COUNT, seed=1)
    [problem] = universal_problems(registry, ["morbidity"])
    with threadpool_limits(1, "blas"):  # As in a build.
        our_seconds, fit = timed(lambda: ours(*problem), repeats=5)
    repeats = 1 if case_count > 10**6 else 3
    runs = [timed(partial(peer, problem, threads), repeats) for threads in (1, 2)]
    peer_seconds, model = min(runs, key=lambda run: run[0])
    converged = peer(problem, 1, delta_rel_conv=1e-10)
    return {
        "cases": f"{case_count:,}",
        "carebench (s)": our_seconds,
        "GPBoost (s)": peer_seconds,
        "ratio": peer_seconds / our_seconds,
        "gap (SEs)": largest_gap(fit, model),
        "our gain in log-likelihood": fit.log_likelihood + model.get_current_neg_log_likelihood(),
        "gap when converged (SEs)": largest_gap(fit, converged),
        "SD gap when converged": abs(np.ravel(converged.get_cov_pars())[0] ** 0.5 - fit.group_sd),
    }


if __name__ == "__main__":
    sizes = [int(size) for size in sys.argv[1:]] or [20_000, 100_000, 1_414_006]
    print_table([compare(size) for size in sizes])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"\nPeak memory, with the simulation and GPBoost: {peak:.1f} GiB")
