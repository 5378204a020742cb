"""Early warning scores: what each cutoff would catch, and the alerts that it would cost."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.privacy import WITHHELD_PARTS, without_remainder
from carebench.pages.section import Caution, Section, count
from carebench.pages.tables import Table

KEY = "score_id, horizon_hours, cohort"
USUAL_BUDGET = 10

SCORES = without_remainder(
    f"""
    select
        dense_rank() over (order by horizon_hours, cohort <> 'all', cohort) as ward, {KEY},
        if(
            regexp_matches(score_id, '^(news2?|mews|qsofa)(_or_trigger)?$'),
            upper(score_id).replace('QS', 'qS').replace('_OR_TRIGGER', ' or trigger'),
            score_id
        ) as score_name,
        encounter_count, event_count, patient_days, events_per_patient_day, complete_rate, auroc,
        status, status in ('small_cell', 'small_outcome_group') as is_withheld
    from ews_scores
    """,
    within="score_id, horizon_hours, split_part(cohort, '=', 1)",
    hidden=WITHHELD_PARTS,
    smallest="encounter_count, cohort",
)

# The PPV of a cutoff that few stays reach is those patients' outcomes. Cutoffs are text, which is
# never rounded.
CUTOFFS = f"""
    select ward, {KEY}, cutoff, cutoff::varchar.regexp_replace('\\.0$', '') as cutoff_name
    from ews_cutoffs join page_scores using ({KEY})
    where unit = 'encounter' and true_positives + false_positives >= greatest(min_cell_size(), 1)
"""

BUDGETS = f"""
    select
        ward, snooze_hours, alert_budget, score_rank, score_id, cutoff_name,
        alerts_per_100_patient_days, sensitivity, ppv, nne, median_lead_hours
    from ews_budgets join page_cutoffs using ({KEY}, cutoff)
"""

TABLES = [
    Table("scores", "from page_scores"),
    Table("budgets", BUDGETS, {"ward": 4}),
    Table(
        "alerts",
        f"""
        select
            ward, snooze_hours, score_id, cutoff, cutoff_name, alerts_per_100_patient_days,
            sensitivity, sensitivity_lower, sensitivity_upper, ppv, nne, median_lead_hours
        from ews_alerts join page_cutoffs using ({KEY}, cutoff)
        """,
        {"ward": 4},
    ),
    Table(
        "prevalences",
        f"""
        select ward, snooze_hours, alert_budget, score_id, prevalence, restated.ppv, restated.nne
        from ews_prevalences as restated
        join ews_budgets using ({KEY}, snooze_hours, cutoff)
        join page_cutoffs using ({KEY}, cutoff)
        """,
        {"ward": 4},
    ),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("ews_scores"):
        return None
    marts.define("page_scores", SCORES)
    marts.define("page_cutoffs", CUTOFFS)
    return Section("warning", "Early warning", TABLES, list(_findings(marts)))


def _findings(marts: Marts) -> Iterator[str]:
    scores = marts.rows("from page_scores where ward = 1 order by auroc desc, score_id")
    if not scores:
        yield "There are too few patients, or too few with an event, to show results."
        return
    names = {score["score_id"]: score["score_name"] for score in scores}
    yield (
        f"{count(len(scores), 'score')} {'was' if len(scores) == 1 else 'were'} tested on "
        f"{count(scores[0]['encounter_count'], 'stay')}, "
        f"{scores[0]['event_count']:,} of them with an event."
    )
    rates = [score["complete_rate"] for score in scores if score["complete_rate"] is not None]
    if rates and max(rates) < 0.5:
        yield Caution(
            "Most observations lack a sign that the scores need. A missing sign scores 0, so the "
            "scores run low."
        )
    for best in marts.rows(f"""
        from ({BUDGETS}) where ward = 1 and nne is not null
        order by
            abs(ln(alert_budget / {USUAL_BUDGET})), alert_budget, snooze_hours desc, score_rank,
            score_id
        limit 1
    """):
        yield (
            f"If staff can answer {best['alert_budget']:g} alerts a day for every 100 patients, "
            f"{names[best['score_id']]} at {best['cutoff_name']} or more catches the most: "
            f"{best['sensitivity']:.0%} of events, at {best['nne']:,.1f} alerts for each one caught"
            + (
                f", with repeats muted for {hours:g} hours."
                if (hours := best["snooze_hours"])
                else "."
            )
        )
        if scores[0]["score_id"] != best["score_id"]:
            yield (
                f"{scores[0]['score_name']} has the highest AUROC, but that says nothing of "
                "workload."
            )
