"""Which benchmark populations and providers the report may show."""

from carebench.pages.marts import Marts

METHODS = ("raw", "raw_10", "abc", "comp", "pm", "hist")


def top_percentile(mart: str) -> str:
    """The percentile that verdicts quote: 90, or else the mart's highest."""
    return f"(select arg_max(percentile, (percentile = 90, percentile)) from {mart})"


# The page shows no provider with a small denominator, and gives no figure for a group that has
# one among too few others.
POPULATIONS = f"""
    with sizes as (
        select
            population_id,
            count(*) filter (denominator >= min_cell_size()) as large_count,
            coalesce(sum(denominator) filter (denominator < min_cell_size()), 0) as small_total,
            arg_min(provider_id, (denominator, provider_id)) filter (denominator >= min_cell_size())
                as smallest_id
        from provider_estimates group by population_id
    )
    select
        dense_rank() over (order by measure_name, measure_id) - 1 as measure,
        row_number() over (
            order by
                measure_name, measure_id, period_end desc, period_start, peer_group <> 'all',
                peer_group
        ) - 1 as population,
        dense_rank() over (order by measure_id, period_start, period_end) as series,
        population_id, measure_id, measure_name, populations.direction, period_start, period_end,
        peer_group, provider_count, status, previous_population_id,
        small_total > 0 and large_count < min_cell_size() as is_withheld,
        case
            when is_withheld and peer_group = 'all' then null
            when small_total between 1 and min_cell_size() - 1 then smallest_id
        end as companion_id,
        {top_percentile("provider_benchmarks")} as top_percentile
    from populations join measures using (measure_id) join sizes using (population_id)
"""

# Subtraction from a pooled rate would reveal a small remainder, so a companion is hidden with it,
# in every peer group.
HIDDEN = """
    select population_id, provider_id from provider_estimates where denominator < min_cell_size()
    union
    select peers.population_id, own.companion_id
    from page_populations as own join page_populations as peers using (series)
    where own.companion_id is not null
"""


def shown(mart: str) -> str:
    """A mart's rows for the providers that the page shows, in groups that it compares."""
    return f"""
        (select measure, population, top_percentile, {mart}.* from {mart}
        join page_populations using (population_id)
        anti join page_hidden using (population_id, provider_id)
        where not is_withheld)
    """


def define_populations(marts: Marts) -> None:
    """`page_populations`, whose `population` is the row's place, and `page_hidden`."""
    marts.define("page_populations", POPULATIONS)
    marts.define("page_hidden", HIDDEN)
