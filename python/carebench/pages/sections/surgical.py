"""Surgical risk: hospitals against their case mix, and how the models did out of sample."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.populations import top_percentile
from carebench.pages.privacy import WITHHELD_PARTS, without_remainder
from carebench.pages.section import Section, count
from carebench.pages.sections.providers import define_providers
from carebench.pages.tables import Table

MODELS = """
    select
        outcome_id, outcome_name, models.status, split_by, models.case_count as fitted_count,
        held_out.case_count, held_out.event_count, c_statistic, brier_score, null_brier_score,
        calibration_slope, calibration_intercept
    from risk_models as models
    left join (from risk_performance where cohort = 'all' and split = 'validation') as held_out
        using (model_id, outcome_id)
    where model_id = 'universal' and models.status <> 'no_data'
"""

# A year's counts are left out: with the totals for all dates, they give those of the other years.
HOSPITALS = without_remainder(
    f"""
    select
        outcome_id, period, provider, provider_id, provider_name,
        if(period = 'all', case_count, null) as case_count,
        if(period = 'all', observed_count, null) as observed_count,
        if(period = 'all', expected_count, null) as expected_count,
        odds_ratio, odds_ratio_lower, odds_ratio_upper, decile, outlier, status,
        percentile, benchmark, meets_benchmark, meeting_probability,
        count(*) over (partition by outcome_id, period) as hospital_count,
        odds_ratio is null and case_count is null as is_withheld
    from hospital_outcomes join page_providers using (provider_id)
    left join (
        from hospital_exceedances
        where method = 'hist' and percentile = {top_percentile("hospital_exceedances")}
    ) using (outcome_id, period, provider_id)
    """,
    within="outcome_id, period",
    hidden=WITHHELD_PARTS,
    smallest="case_count, odds_ratio_upper / odds_ratio_lower desc, provider",
)

CALIBRATION = without_remainder(
    """
    select
        outcome_id, grouped_by, group_id, procedure_description, points.case_count,
        observed_rate, points.mean_risk, risk_lower_quartile, risk_upper_quartile, is_large,
        is_within_limits, totals.case_count as total_count, false as is_withheld
    from risk_calibration as points
    join risk_performance as totals using (model_id, outcome_id, cohort)
    left join (
        select distinct procedure_code, procedure_description from procedure_risks
    ) on grouped_by = 'procedure' and group_id = procedure_code
    where model_id = 'universal' and cohort = 'all' and split = 'validation'
    """,
    within="outcome_id, grouped_by",
    hidden="total_count - sum(case_count) over parts",
    smallest="case_count, group_id",
)

TABLES = [
    Table("risk_models", MODELS),
    Table("hospitals", "from page_hospitals"),
    Table("calibration", CALIBRATION),
    Table(
        "group_models",
        """
        select
            outcome_id, cohort, own.case_count, own.c_statistic,
            universal.c_statistic as universal_c_statistic
        from risk_performance as own join risk_performance as universal
            using (outcome_id, cohort, split)
        where own.model_id = cohort and universal.model_id = 'universal'
            and split = 'validation' and own.c_statistic is not null
        """,
    ),
    Table(
        "surgeons",
        "select scenario_id, rater_count, modal_rating, agreement_rate from surgeon_agreements",
    ),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("risk_models") or not (
        marts.rows(MODELS) or marts.has_rows("surgeon_agreements")
    ):
        return None
    define_providers(marts)
    marts.define("page_hospitals", HOSPITALS)
    return Section("surgical", "Surgical risk", TABLES, list(_findings(marts)))


def _findings(marts: Marts) -> Iterator[str]:
    models = marts.rows(f"{MODELS} order by c_statistic, outcome_id")
    fitted = [model for model in models if model["status"] == "ok"]
    if fitted:
        cases = max(model["fitted_count"] or 0 for model in fitted)
        source = f", from {count(cases, 'operation')}" if cases else ""
        yield f"Risk is modelled for {count(len(fitted), 'outcome')}{source}."
    if tested := [model for model in fitted if model["c_statistic"] is not None]:
        ends = dict.fromkeys(f"{model['c_statistic']:.0%}" for model in (tested[0], tested[-1]))
        yield (
            "In tests on unseen cases, a patient who had the outcome was ranked above one who did "
            f"not {' to '.join(ends)} of the time. Chance is 50%."
        )
    [hospitals] = marts.rows("""
        select
            count(distinct provider) as compared,
            count(distinct provider) filter (outlier = 'high') as high,
            count(distinct provider) filter (outlier = 'low') as low
        from page_hospitals where period = 'all' and outlier is not null
    """)
    if hospitals["compared"]:
        yield (
            f"Of {count(hospitals['compared'], 'hospital')}, {hospitals['high']:,} did clearly "
            f"worse than their case mix predicts on at least one outcome, and "
            f"{hospitals['low']:,} clearly better."
        )
    if unfitted := [model["outcome_name"] for model in models if model not in fitted]:
        yield f"No model could be fitted for: {', '.join(unfitted)}."
    if not models:
        yield "There are surgeons' ratings, but no cases to fit a model on."
