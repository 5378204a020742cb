"""What `carebench risk` says of models that tested poorly, in the calculator's words."""

from collections.abc import Iterator

import pyarrow as pa

from carebench.pages.calculator.model import WEAKNESS
from carebench.sql import Connection


def weak_models(connection: Connection, risks: pa.Table, performance: pa.Table) -> Iterator[str]:
    """A line for each model behind these risks and each weakness, with its outcomes."""
    connection.register("given_risks", risks)
    connection.register("performance", performance)
    rows = connection.sql(f"""
        select model_id, {WEAKNESS} as weakness, list(outcome_name order by outcome_name)
        from (select distinct model_id, outcome_id, outcome_name from given_risks)
        left join (
            from performance
            where split = 'validation' and cohort = if(model_id = 'universal', 'all', model_id)
        ) using (model_id, outcome_id)
        where weakness is not null
        group by all order by all
    """).fetchall()
    for model_id, weakness, outcomes in rows:
        yield f"Warning: the {model_id} model {weakness}, for: {', '.join(outcomes)}."
