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
# case, if it borrows from a word that only they have.
RISKS = """
    select procedure, outcome_id, risks.case_count, basis, linear_risk, mean_risk, risk_sd
    from procedure_risks as risks
    join page_procedures using (procedure_code)
    anti join (
        from word_procedures join rare_words using (word)
    ) as borrowed
        on basis = 'words' and risks.procedure_code = borrowed.procedure_code
        and risks.outcome_id = borrowed.outcome_id
    where risks.case_count is not null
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
