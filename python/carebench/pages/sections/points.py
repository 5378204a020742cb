"""Payment points: under a payer's own standards, and under each way of setting a benchmark."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.populations import METHODS, define_populations
from carebench.pages.section import Section, count, percent
from carebench.pages.sections.providers import define_providers
from carebench.pages.tables import Table

# Points for improvement, and standards from an earlier period, tell of that period's small cells.
SHOWN = """
    select own.*, method = 'supplied' as is_supplied
    from provider_points as own
    left join page_populations as population using (population_id)
    anti join page_hidden using (population_id, provider_id)
    anti join page_hidden as earlier
        on population.previous_population_id = earlier.population_id
        and own.provider_id = earlier.provider_id
    anti join (from page_populations where is_withheld) as source
        on own.standards_population_id = source.population_id
    where own.peer_group = 'all' and measure_points is not null
"""

TALLIES = f"""
    select
        population_id, is_supplied, measure_id, period_start, period_end, method, basis,
        standards_population_id,
        count(*) filter (measure_points = 10) as full_count, count(*) as score_count
    from ({SHOWN}) group by all
"""

# A scheme is a measure and period, under either the supplied standards or the six methods.
SCHEMES = """
    select
        row_number() over (
            order by is_supplied desc, measure_name, measure_id, period_end desc, period_start
        ) - 1 as scheme,
        *
    from (
        select
            population_id, is_supplied, measure_id, period_start, period_end,
            min(basis) as basis, max(score_count) as provider_count,
            bool_or(is_poor_fit) as is_poor_fit
        from page_tallies
        left join model_fits on subject = 'benchmarks' and fit_id = standards_population_id
        group by all
    )
    join (select measure_id, measure_name from measures) using (measure_id)
"""

POINTS = f"""
    select
        scheme, provider,
        {", ".join(f"max(measure_points) filter (method = '{name}') as {name}" for name in METHODS)}
    from ({SHOWN}) join page_schemes using (population_id, is_supplied)
    join page_providers using (provider_id)
    where not is_supplied group by all
"""

SUPPLIED = f"""
    select
        scheme, provider, performance, baseline, threshold, benchmark, achievement_points,
        improvement_points, measure_points
    from ({SHOWN}) join page_schemes using (population_id, is_supplied)
    join page_providers using (provider_id)
    where is_supplied
"""

BLOCKS = {"scheme": 16, "provider": 256}
TABLES = [
    Table("schemes", "select * exclude (population_id) from page_schemes"),
    Table("points", POINTS, BLOCKS),
    Table("supplied_points", SUPPLIED, BLOCKS, is_exact=True),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("provider_points"):
        return None
    define_providers(marts)
    define_populations(marts)
    marts.define("page_tallies", TALLIES)
    marts.define("page_schemes", SCHEMES)
    findings = list(_findings(marts))
    return Section("points", "Payment points", TABLES, findings) if findings else None


def _findings(marts: Marts) -> Iterator[str]:
    for row in marts.rows("""
        select
            is_supplied, count(distinct measure_id) as measures, sum(full_count) as full_count,
            sum(score_count) as score_count, bool_or(basis = 'same_period') as lacks_history
        from page_tallies group by all order by is_supplied desc
    """):
        measures = count(row["measures"], "measure")
        if row["is_supplied"]:
            yield (
                f"Under the supplied standards for {measures}, {row['full_count']:,} of "
                f"{count(row['score_count'], 'result')} earn all 10 points."
            )
            continue
        shares = marts.rows("""
            select sum(full_count) / sum(score_count) as share from page_tallies
            where not is_supplied group by method order by share
        """)
        ends = dict.fromkeys(percent(end["share"]) for end in (shares[0], shares[-1]))
        yield (
            f"If {measures} were paid by Medicare's points system, {' to '.join(ends)} of results "
            "would earn all 10 points"
            + (", depending on how the benchmark is set." if len(ends) > 1 else ".")
        )
        if row["lacks_history"]:
            yield "Where there is no earlier period, no points are given for improvement."
