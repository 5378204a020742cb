"""Provider benchmarks: Paddock's histograms and six benchmarks, and providers among peers."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.populations import METHODS, define_populations, shown
from carebench.pages.section import Caution, Section, count, percent
from carebench.pages.sections.providers import define_providers
from carebench.pages.tables import Table

BY_MEASURE = {"measure": 8}

BENCHMARKS = f"""
    with tallies as (
        select
            population_id, percentile, estimator,
            {", ".join(f"sum(meets_{method}::int) as {method}" for method in METHODS)}
        from {shown("provider_exceedances")} group by all
    ),
    reached as (
        select
            population_id, percentile, method,
            max(met) filter (estimator = 'raw') as raw_count,
            max(met) filter (estimator = 'pm') as pm_count,
            max(met) filter (estimator = 'hist') as hist_count
        from tallies unpivot (met for method in ({", ".join(METHODS)})) group by all
    ),
    changes as (
        select population_id, percentile, method, previous_benchmark, trend from benchmark_changes
        where previous_population_id in (
            select population_id from page_populations where not is_withheld
        )
    )
    select
        measure, population, percentile, method, benchmark, benchmark_lower, benchmark_upper,
        provider_benchmarks.status, raw_count, pm_count, hist_count, previous_benchmark, trend
    from provider_benchmarks join page_populations using (population_id)
    left join reached using (population_id, percentile, method)
    left join changes using (population_id, percentile, method)
    where not is_withheld
"""

# The published bins, less the hidden providers, whose rates a bar would give away.
HISTOGRAMS = """
    with hidden as (
        select population_id, estimator, bin_lower, count(*) as hidden_count
        from provider_estimates semi join page_hidden using (population_id, provider_id)
        cross join lateral (
            values ('raw', raw_rate), ('pm', posterior_mean), ('hist', histogram_estimate)
        ) as estimates (estimator, estimate)
        join performance_distributions using (population_id, estimator)
        where estimate + 1e-9 * (bin_upper - bin_lower) >= bin_lower
            and (estimate + 1e-9 * (bin_upper - bin_lower) < bin_upper or bin_upper >= 1)
        group by all
    ),
    bars as (
        select
            population_id, estimator, round(bin_upper - bin_lower, 6) as width,
            round(bin_lower / width)::int as bin,
            provider_count - coalesce(hidden_count, 0) as height
        from performance_distributions left join hidden using (population_id, estimator, bin_lower)
        where height > 0
    )
    select measure, population, estimator, width, list_sort(list([bin, height])) as bars
    from bars join page_populations using (population_id)
    where not is_withheld group by all
"""

ESTIMATES = f"""
    with verdicts as (
        select
            population_id, provider_id,
            max(met_count) filter (estimator = 'raw') as met_count,
            bool_or(meets_hist) filter (estimator = 'hist') as is_top,
            round(max(hist_probability), 3) as top_probability
        from provider_exceedances
        where percentile = (select max(top_percentile) from page_populations) and estimator <> 'pm'
        group by all
    ),
    changes as (
        select population_id, provider_id, trend from provider_changes as own
        anti join page_hidden as hidden
            on own.previous_population_id = hidden.population_id
            and own.provider_id = hidden.provider_id
    ),
    comparisons as (
        select
            population_id, provider_id, posterior_mean, posterior_lower, posterior_upper,
            round(expected_rank)::int as expected_rank, rank_lower, rank_upper, met_count, is_top,
            top_probability, is_implausible,
            case outlier_998 when 'high' then 1 when 'low' then -1 else 0 end
                * if(funnel_limits.direction = 'higher', 1, -1) as outlier
        from {shown("provider_estimates")}
        left join verdicts using (population_id, provider_id)
        left join funnel_limits using (population_id, provider_id)
    )
    select
        measure, population, provider, own.denominator, own.raw_rate,
        case trend when 'better' then 1 when 'worse' then -1 when 'unclear' then 0 end as trend,
        comparisons.* exclude (population_id, provider_id)
    from provider_estimates as own
    join page_populations using (population_id)
    join page_providers using (provider_id)
    left join comparisons using (population_id, provider_id)
    left join changes using (population_id, provider_id)
    anti join page_hidden using (population_id, provider_id)
"""

# The mart has limits at every provider's denominator. A few of them draw the same curves.
FUNNELS = f"""
    select measure, population, unnest(max(limits))
    from (
        select
            measure, population, floor(3 * ln(denominator)) as step,
            denominator = min(denominator) over (partition by population) as is_first,
            struct_pack(
                denominator, pooled_rate, limit_95_lower, limit_95_upper, limit_998_lower,
                limit_998_upper
            ) as limits
        from {shown("funnel_limits")} where status = 'ok'
    )
    group by measure, population, step, is_first
"""

MODELS = """
    select
        measure, population, percentile, not is_chosen as is_other, model, failed_checks, benchmark,
        benchmark_lower, benchmark_upper, changed_count, model_comparisons.status
    from model_comparisons join page_populations using (population_id)
    where method = 'hist' and not is_withheld
"""

# The checks are only named: a share of providers at 0% would tell of the hidden ones.
# `benchmark` is the one that the summary and the providers' pages quote.
HEADLINES = """
    with top as (
        select
            population,
            max(benchmark) filter (method = 'hist') as benchmark,
            max(hist_count) filter (method = 'hist') as top_count,
            min(benchmark) as lowest, max(benchmark) as highest, count(benchmark) as benchmark_count
        from page_benchmarks join page_populations using (population)
        where percentile = top_percentile group by population
    ),
    medians as (
        select population, benchmark as median
        from page_benchmarks where percentile = 50 and method = 'hist'
    ),
    failures as (
        select population_id, list(statistic order by statistic) as failed_checks
        from model_checks where is_failed group by population_id
    ),
    fits as (
        select population, is_poor_fit, advice, failed_checks
        from page_populations
        join model_fits on subject = 'benchmarks' and fit_id = population_id
        left join failures using (population_id)
        where not is_withheld
    )
    select * exclude (population_id, previous_population_id, companion_id, series)
    from page_populations left join top using (population) left join medians using (population)
    left join fits using (population)
"""

LATEST = """
    from page_headlines where peer_group = 'all'
    qualify row_number() over (partition by measure order by population) = 1
"""

TABLES = [
    Table("populations", "select population, * exclude (population) from page_headlines"),
    Table("benchmarks", "from page_benchmarks", BY_MEASURE),
    Table("histograms", HISTOGRAMS, BY_MEASURE),
    Table("models", MODELS, BY_MEASURE),
    Table("funnels", FUNNELS, BY_MEASURE),
    Table("estimates", ESTIMATES, BY_MEASURE | {"provider": 256}),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("populations"):
        return None
    define_providers(marts)
    define_populations(marts)
    marts.define("page_benchmarks", BENCHMARKS)
    marts.define("page_headlines", HEADLINES)
    return Section("benchmarks", "Benchmarks", TABLES, list(_findings(marts)))


def _poor_fits(marts: Marts) -> Iterator[str]:
    poor = marts.rows(f"select measure_name from ({LATEST}) where is_poor_fit")
    if poor:
        which = f"“{poor[0]['measure_name']}”" if len(poor) == 1 else count(len(poor), "measure")
        yield Caution(
            f"The model fits {which} poorly. Those results are marked, and need a second look "
            "before payment or ranking rests on them."
        )


def _findings(marts: Marts) -> Iterator[str]:
    [total] = marts.rows("""
        select count(distinct provider_id) as providers, count(distinct measure_id) as measures
        from provider_estimates
    """)
    providers, measures = count(total["providers"], "provider"), count(total["measures"], "measure")
    yield f"The data cover {providers} and {measures}."
    latest = f"from ({LATEST}) where top_count is not null"
    for row in marts.rows(f"{latest} order by provider_count desc, measure limit 2"):
        side = "more" if row["direction"] == "higher" else "less"
        yield (
            f"On “{row['measure_name']}”, the best {100 - row['top_percentile']:g}% of providers "
            f"reach {percent(row['benchmark'])} or {side}, once chance is allowed for."
            + ("" if row["median"] is None else f" The middle one has {percent(row['median'])}.")
        )
    for row in marts.rows(f"{latest} and highest > lowest order by highest - lowest desc limit 1"):
        yield (
            f"The choice of method matters most on “{row['measure_name']}”, where the benchmarks "
            f"run from {percent(row['lowest'])} to {percent(row['highest'])}."
        )
    if lacking := marts.rows(f"select 1 from ({LATEST}) where benchmark is null"):
        yield f"No model-based benchmark can be given for {count(len(lacking), 'measure')}."
    yield from _poor_fits(marts)
