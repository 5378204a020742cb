"""Procedure complexity: which words carry risk, how they spread, and how well they predict."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.privacy import define_rare_words
from carebench.pages.section import Section
from carebench.pages.tables import Table

WIDEST_WORD_COUNT = 10

# An outcome with no `procedure_risks` has no case counts to show that a word is common enough.
WORDS = """
    select outcome_id, word, weight, procedure_count
    from word_complexities anti join rare_words using (outcome_id, word)
    where outcome_id in (select outcome_id from procedure_risks)
"""

PERFORMANCE = """
    select outcome_id, outcome_name, method, event_count, auc, auc_lower, auc_upper
    from complexity_performance
    join (select distinct outcome_id, outcome_name from risk_models) using (outcome_id)
    where split = 'validation' and auc is not null
"""

TABLES = [
    Table("words", WORDS),
    Table("complexity", PERFORMANCE),
    Table(
        "comparisons",
        """
        select
            outcome_id, method, baseline_method, auc_difference, auc_difference_lower,
            auc_difference_upper, delong_p
        from complexity_comparisons where split = 'validation' and auc_difference is not null
        """,
    ),
    Table(
        "word_spread",
        f"""
        with codes as (
            select procedure_code, row_number() over (order by procedure_code) as place
            from procedure_descriptions
        )
        select word_rank, word, place, procedure_code, procedure_description, code_number
        from word_spans join word_procedures using (word) join codes using (procedure_code)
        where word_rank <= {WIDEST_WORD_COUNT}
        """,
    ),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("complexity_performance") or not marts.rows(PERFORMANCE):
        return None
    define_rare_words(marts)
    return Section("procedures", "Procedure complexity", TABLES, list(_findings(marts)))


def _findings(marts: Marts) -> Iterator[str]:
    scores = marts.rows(f"""
        from ({PERFORMANCE}) where method = 'text_svm'
        order by event_count desc, outcome_id limit 1
    """)
    words = marts.rows(f"""
        select outcome_id, arg_max(word, (weight, word), 3) as words
        from ({WORDS}) where weight > 0 group by all
    """)
    riskiest = {row["outcome_id"]: ", ".join(f"“{word}”" for word in row["words"]) for row in words}
    for score in scores:
        named = riskiest.get(score["outcome_id"])
        yield (
            f"From the procedure's description alone, a patient with “{score['outcome_name']}” was "
            f"ranked above one without {score['auc']:.0%} of the time. Chance is 50%."
        )
        if named:
            yield f"The words that add most to that risk: {named}."
    if not scores:
        yield "Procedures are scored by their codes alone, for want of descriptions."
