"""Data quality: what was read, what was not kept, and which fits gave no result."""

from collections.abc import Iterator

from carebench.pages.marts import Marts
from carebench.pages.section import Section, count
from carebench.pages.tables import Table

TABLES = [
    Table(
        "files",
        """
        select feed, file_name, read_count, kept_count, skipped_count, rejected_count
        from input_files
        """,
    ),
    Table(
        "issues",
        """
        select
            list_position(['rejected', 'blanked', 'ignored'], action) as urgency,
            action, feed, file_name, rule, column_name, row_count
        from data_issues
        """,
    ),
    Table(
        "fits",
        """
        select subject, if(is_poor_fit, 'poor_fit', status) as status, count(*) as fits
        from model_fits
        where status <> 'no_data' group by all
        """,
    ),
    Table(
        "adjustments", "select feed, action, reason, horizon_hours, row_count from ews_adjustments"
    ),
]


def section(marts: Marts) -> Section | None:
    if not marts.has_rows("input_files"):
        return None
    is_urgent = bool(marts.rows("select 1 from input_files where rejected_count > 0"))
    return Section("quality", "Data quality", TABLES, list(_findings(marts)), is_urgent)


def _findings(marts: Marts) -> Iterator[str]:
    [total] = marts.rows("""
        select
            count(distinct file_name) as files, sum(read_count) as read, sum(kept_count) as kept,
            sum(skipped_count) as skipped, sum(rejected_count) as rejected,
            (select sum(row_count) from data_issues where action = 'blanked') as blanked,
            (select count(*) from data_issues where action = 'ignored') as ignored,
            (select count(*) from model_fits where status = 'not_converged') as failed,
            (select arg_max(rule, (row_count, rule)) from data_issues where action = 'rejected')
                as rule
        from input_files
    """)
    if total["rejected"]:
        yield (
            f"The results leave out {count(total['rejected'], 'rejected row')}. "
            f"The commonest cause in one file: {total['rule'].replace('_', ' ')}."
        )
    else:
        yield "No row was rejected."
    skipped = f" Not data for this job, and skipped: {total['skipped']:,}."
    share = "all" if total["kept"] == total["read"] else f"{total['kept']:,} of the"
    yield (
        f"The results rest on {share} {count(total['read'], 'row')} in "
        f"{count(total['files'], 'file')}.{skipped if total['skipped'] else ''}"
    )
    if total["blanked"]:
        yield f"The build blanked {count(total['blanked'], 'value')} as impossible or unknown."
    if total["ignored"]:
        yield f"It did not recognise or use {count(total['ignored'], 'file')}."
    if total["failed"]:
        yield f"{count(total['failed'], 'model')} did not converge, and gave no estimates."
