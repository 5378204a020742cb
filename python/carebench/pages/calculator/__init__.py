"""The risk calculator: the universal model's published coefficients, behind a form."""

from pathlib import Path

from carebench.pages.calculator.model import published_model
from carebench.pages.document import SHARED_SCRIPTS, source, write_document
from carebench.pages.marts import Marts
from carebench.pages.privacy import define_rare_words
from carebench.pages.tables import Table

PROCEDURES = """
    select
        row_number() over (order by procedure_code) as procedure, procedure_code,
        any_value(procedure_description) as procedure_description, max(case_count) as case_count
    from procedure_risks group by procedure_code
"""

# A rare code's linear risk repeats its few patients' outcomes. So does that of a code with no
# case, if it borrows from a word that only they have. Both are scored as new codes.
RISKS = """
    with risks as (
        select *, case_count is null or basis = 'words' and (outcome_id, procedure_code) in (
            select (outcome_id, procedure_code) from word_procedures join rare_words using (word)
        ) as is_small
        from procedure_risks
    ),
    shown as (
        select procedure_code, outcome_id, basis, linear_risk, mean_risk, risk_sd
        from risks where not is_small
        union all
        select
            procedure_code, outcome_id, 'as_new_' || as_new_basis,
            as_new_linear_risk, as_new_mean_risk, as_new_risk_sd
        from risks where is_small and as_new_basis is not null
    )
    select procedure, shown.* exclude (procedure_code)
    from shown join page_procedures using (procedure_code)
"""

TABLES = [
    Table("procedures", "from page_procedures"),
    Table("procedure_risks", RISKS, {"procedure": 256}, is_exact=True),
]
SCRIPTS = [f"calculator/{name}.js" for name in ("risk", "form", "results", "calculator")]


def write(marts: Marts, path: Path) -> None:
    define_rare_words(marts)
    marts.define("page_procedures", PROCEDURES)
    write_document(
        marts,
        path,
        "calculator/calculator.html",
        scripts=[source(*SHARED_SCRIPTS, *SCRIPTS)],
        tables=TABLES,
        model=published_model(marts),
    )
