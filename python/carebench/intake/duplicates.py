"""Rows that share a key. None is counted twice, and differing rows are never chosen between."""

import json
from collections.abc import Sequence

from carebench.errors import BuildError
from carebench.intake.declarations import Feed
from carebench.intake.mappings import matches
from carebench.intake.marking import apply_marks
from carebench.sql import Connection, identifier

UNDATED_ADVICE = (
    "The rows have no period. If the files cover different periods, give each its period_start "
    "and period_end, as columns or in mapping.yml. Only if one corrects another, list them"
)


def mark_duplicates(connection: Connection, feed: Feed, precedence: Sequence[str]) -> None:
    ranks = _file_ranks(connection, feed, precedence)
    key = f"row({', '.join(feed.key)})"
    values = f"row({', '.join(map(identifier, feed.value_columns))})"
    # Repeated keys are few. Finding them by hash keeps the windows below off all other rows.
    # A winning file's `Not Available` withdraws the older value, so such rows take part.
    connection.execute(
        f"""
        create or replace temp table repeats as
        with candidates as not materialized (
            select rowid as row_id, * from intake.{feed.name}
            where _action is null or _rule in ('not_available', 'zero_denominator')
        ),
        ranked as (
            select row_id, _file, _line, _action, {key} as row_key, {values} as row_values, rank
            from candidates
            inner join (select unnest(?::varchar[]) as _file, unnest(?::int[]) as rank)
                using (_file)
            where hash({key}) in (
                select hash({key}) from candidates group by all having count(*) > 1
            )
        )
        select *, rank < max(rank) over (partition by row_key) as is_superseded
        from ranked qualify _action is null
        """,
        [list(ranks), list(ranks.values())],
    )
    if feed.on_conflict == "stop":
        _check_files_agree(connection, feed)
    apply_marks(
        connection,
        feed,
        f"""
        select row_id, case
            when is_superseded then 'skipped:superseded'
            when {feed.on_conflict != "keep"}
                and count(distinct row_values) over (partition by row_key, is_superseded) > 1
                then 'rejected:conflicting_duplicate'
            when row_number() over (
                partition by row_key, is_superseded, row_values order by _file, _line
            ) > 1 then 'skipped:exact_duplicate'
        end as mark
        from repeats
        """,
    )
    connection.execute("drop table repeats")


def _file_ranks(connection: Connection, feed: Feed, precedence: Sequence[str]) -> dict[str, int]:
    """Higher wins: the later glob, then not being a fallback, then for lookups the later name."""
    files = connection.execute(
        "select file_name, is_fallback from intake.files where feed = ?", [feed.name]
    ).fetchall()
    standings = {
        name: (
            max((i for i, glob in enumerate(precedence) if matches(name, glob)), default=-1),
            not is_fallback,
            "" if feed.kind == "facts" else name,
        )
        for name, is_fallback in files
    }
    ranks = {standing: rank for rank, standing in enumerate(sorted(set(standings.values())))}
    return {name: ranks[standing] for name, standing in standings.items()}


def _check_files_agree(connection: Connection, feed: Feed) -> None:
    """Stop where files disagree on a key. A file that disagrees with itself is only rejected."""
    disputes = connection.sql("""
        with per_file as (
            select row_key, _file, any_value(row_values) as row_values
            from repeats where not is_superseded
            group by row_key, _file having count(distinct row_values) = 1
        )
        select list(_file), row_key from per_file
        group by row_key having count(distinct row_values) > 1
    """).fetchall()
    if disputes:
        files = sorted({name for names, _ in disputes for name in names})
        keys = (dict(zip(feed.key, key, strict=True)) for _, key in disputes)
        is_undated = any(key["period_start"] is key["period_end"] is None for key in keys)
        advice = UNDATED_ADVICE if is_undated else "List them"
        raise BuildError(
            f"{' and '.join(files)} give different values for {len(disputes):,} of the same "
            f"{feed.name} rows ({', '.join(feed.key)}). {advice} with the one that wins last: "
            f"--vars '{{file_precedence: {json.dumps(files, ensure_ascii=False)}}}'"
        )
