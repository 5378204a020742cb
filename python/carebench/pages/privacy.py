"""What a page withholds beyond the marts, because pages travel further than marts do."""

from carebench.pages.marts import Marts


def without_remainder(query: str, *, within: str, hidden: str, smallest: str) -> str:
    """The rows of `query` that are not `is_withheld`, less one where subtraction would undo that.

    The shown parts of a total reveal the sum of the hidden ones. So where `hidden`, the fewest
    patients that those can hold, is a small cell, the `smallest` shown part is hidden with them.
    `hidden` may use the window `parts`, which is the rows that share `within`.
    """
    return f"""
        select * exclude (is_withheld) from ({query})
        window parts as (partition by {within})
        qualify not is_withheld and (
            ({hidden}) not between 1 and min_cell_size() - 1
            or row_number() over (parts order by is_withheld, {smallest}) > 1
        )
    """


WITHHELD_PARTS = "count(*) filter (is_withheld) over parts"
"""For `hidden`, where all that is known of a withheld part is that it has a patient."""


def define_rare_words(marts: Marts) -> None:
    """`rare_words`: an outcome's words whose codes may together have too few cases.

    Such a word's weight repeats those patients' outcomes. A masked count is at least 1.
    """
    marts.define(
        "rare_words",
        """
        select outcome_id, word
        from word_procedures join procedure_risks using (procedure_code)
        group by all having sum(coalesce(case_count, 1)) between 1 and min_cell_size() - 1
        """,
    )
