"""What became of a table's rows on Spark, and whether too much was lost to go on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from carebench.intake.declarations import Feed
from carebench.intake.expectations import MAX_BLANKED_RATE
from carebench.spark.session import Session


@dataclass(frozen=True)
class Account:
    feed: str
    table: str
    actions: Counter[str]
    """The rows that were kept, skipped and rejected."""
    issues: Counter[tuple[str, str, str]]
    """Rows or cells by action, rule and column."""
    values: Counter[str]
    """For each column, the kept rows that have a value."""
    answers: defaultdict[str, set[bool]]
    """For each yes-or-no column, the answers in kept rows."""

    def lines(self) -> Iterator[str]:
        parts = (f"{self.actions[name]:,} {name}" for name in ("kept", "skipped", "rejected"))
        yield f"  {self.feed} <- {self.table}: {self.actions.total():,} read = {' + '.join(parts)}"
        for (action, rule, column), count in sorted(self.issues.items()):
            place = f" ({column})" if column else ""
            yield f"      {count:,} {action}: {rule.replace('_', ' ')}{place}"

    def problems(self, max_rejected_rate: float) -> Iterator[str]:
        read, rejected = self.actions.total(), self.actions["rejected"]
        if rejected / max(read, 1) > max_rejected_rate:
            yield (
                f"{rejected:,} of {read:,} {self.feed} rows were rejected, and max_rejected_rate "
                f"allows {max_rejected_rate:.2%}."
            )
        for column, readable in self.values.items():
            blanked = sum(n for key, n in self.issues.items() if key[::2] == ("blanked", column))
            if blanked > 1 and len(self.answers[column]) == 1:
                yield (
                    f"{self.table}: {blanked:,} values in {column} are neither yes nor no, and the "
                    "rest are all the same. Write them as 1 and 0."
                )
            if blanked > MAX_BLANKED_RATE * (blanked + readable):
                yield (
                    f"{self.table}: {blanked:,} of {blanked + readable:,} values in {column} are "
                    "unreadable or out of range. Check its unit and spelling."
                )


def account(session: Session, feed: Feed, table: str) -> Account:
    result = Account(feed.name, table, Counter(), Counter(), Counter(), defaultdict(set))
    flags = [name for name, column in feed.columns.items() if column.type == "yes_no"]
    counts = ", ".join(f"count({name})" for name in feed.columns)
    tallies = session.rows(f"""
        select {", ".join(["_action", "_rule", "_column", "_blanked", *flags])}, count(*), {counts}
        from {session.work_schema}.intake_{feed.name} group by all
    """)
    for action, rule, column, blanked, *rest in tallies:
        count, *value_counts = rest[len(flags) :]
        result.actions[action or "kept"] += count
        if action:
            result.issues[action, rule, column or ""] += count
            continue
        result.values.update(dict(zip(feed.columns, value_counts, strict=True)))
        for name, answer in zip(flags, rest, strict=False):
            result.answers[name] |= {answer} - {None}
        for cell in blanked.split(",") if blanked else []:
            rule, column = cell.split(":")
            result.issues["blanked", rule, column] += count
    return result
