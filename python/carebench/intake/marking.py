"""Marks each row that is not kept with its action and the first rule that it breaks."""

from carebench.intake.columns import FILTER_FAILED
from carebench.intake.declarations import Feed, Rule
from carebench.intake.sheets import RAGGED, TOTAL, TOTAL_LABEL
from carebench.sql import Connection, identifier, literal


def mark_rows(connection: Connection, feed: Feed) -> None:
    table = f"intake.{feed.name}"
    for name, column in feed.columns.items():
        if column.derive:
            connection.execute(
                f"update {table} set {identifier(name)} = ({column.derive}) "
                f"where {identifier(name)} is distinct from ({column.derive})"
            )
    cases = " ".join(f"when {test} then {mark}" for test, mark in row_tests(feed))
    apply_marks(connection, feed, f"select rowid as row_id, case {cases} end as mark from {table}")


def apply_marks(connection: Connection, feed: Feed, query: str) -> None:
    """Apply a query's `mark`, written `<action>:<rule>:<column>`, to the row with its `row_id`."""
    connection.execute(f"""
        update intake.{feed.name} as target
        set
            _action = split_part(marks.mark, ':', 1),
            _rule = split_part(marks.mark, ':', 2),
            _column = nullif(split_part(marks.mark, ':', 3), '')
        from (select row_id, mark from ({query}) where mark is not null) as marks
        where target.rowid = marks.row_id
    """)


def row_tests(feed: Feed) -> list[tuple[str, str]]:
    """Each test with its mark, in the order in which they decide."""
    rejected_faults = (RAGGED, FILTER_FAILED)
    tests = [
        ("_rule is not null", f"if(_rule in {rejected_faults}, 'rejected:', 'skipped:') || _rule")
    ]
    first_name, first_column = next(iter(feed.columns.items()))
    if first_column.type == "text" and feed.kind != "seed":
        is_total = f"regexp_matches({identifier(first_name)}, '{TOTAL_LABEL}')"
        tests.append((is_total, f"'skipped:{TOTAL}'"))
    tests += [_declared(rule) for rule in feed.rules if rule.first]
    tests.append(("_bad_cell is not null", "'rejected:' || _bad_cell"))
    for action, rule in (("rejected", "missing_value"), ("skipped", "not_available")):
        tests += [
            (f"{identifier(name)} is null", literal(f"{action}:{rule}:{name}"))
            for name, column in feed.columns.items()
            if column.required and column.if_blank == action
        ]
    return tests + [_declared(rule) for rule in feed.rules if not rule.first]


def _declared(rule: Rule) -> tuple[str, str]:
    return f"({rule.when})", literal(f"{rule.action}:{rule.rule}:{rule.column or ''}")
