"""The universal model as the calculator holds it: nothing that rests on a small cell."""

from itertools import groupby
from operator import itemgetter

from carebench.pages.marts import Marts, Row
from carebench.pages.sections.surgical import MODELS

# Why a model's held-out row of `risk_performance` gives little trust in it, else NULL.
WEAKNESS = """
    case
        when c_statistic is null or event_count < 25 then 'could be tested on few events'
        when brier_score >= null_brier_score
            then 'did no better in testing than giving everyone the same risk'
    end
"""


def published_model(marts: Marts) -> Row:
    terms = marts.rows("""
        select * exclude (model_id, is_reference, term_number) from risk_terms
        where model_id = 'universal'
        qualify bool_or(status = 'ok') over (partition by predictor_id)
        order by term_number
    """)
    predictors = [list(own) for _, own in groupby(terms, itemgetter("predictor_id"))]
    outcomes = marts.rows(f"""
        select *, {WEAKNESS} as weakness from ({MODELS})
        left join (
            select outcome_id, map(list(term), list(estimate)) as estimates
            from (from risk_coefficients where model_id = 'universal') group by outcome_id
        ) using (outcome_id)
        order by outcome_id <> 'mortality', outcome_id <> 'morbidity', outcome_name
    """)
    for outcome in outcomes:
        outcome["withheld"] = []
        for classes in predictors if outcome["estimates"] else []:
            _withhold_rare_classes(outcome, classes, marts.min_cell_size)
    covariances = marts.rows("""
        select term, map(list(other_term), list(covariance)) as others
        from risk_term_covariances where model_id = 'universal' group by term
    """)
    return {
        "predictors": predictors,
        "outcomes": outcomes,
        "covariances": {row["term"]: row["others"] for row in covariances},
    }


def _withhold_rare_classes(outcome: Row, classes: list[Row], min_cell_size: int) -> None:
    """Drop the coefficient of a class that few cases are in, which repeats their outcomes.

    If that class is the reference, every other coefficient is a comparison with it. They are then
    restated against the commonest class, which changes no risk.
    """
    if classes[0]["level"] is None:
        return
    shares = {term["term"]: term["mean"] for term in classes if term["status"] == "ok"}
    references = [term["term"] for term in classes if term["status"] != "ok"]
    shares |= dict.fromkeys(references, 1 - sum(shares.values()))
    case_count = outcome["fitted_count"] or 0
    rare = [
        term
        for term, share in shares.items()
        if share > 1e-12 and round(share * case_count) < min_cell_size
    ]
    estimates = outcome["estimates"]
    if set(rare) & set(references):
        shift = estimates.get(max(shares, key=shares.__getitem__), 0)
        estimates["intercept"] += shift
        estimates |= {term: estimates.get(term, 0) - shift for term in shares}
    for term in rare:
        estimates.pop(term, None)
    outcome["withheld"] += rare
