"""What each part of the report supplies, and the phrases that their findings share."""

from dataclasses import dataclass

from carebench.pages.tables import Table


class Caution(str):
    """A finding that limits how far the others can be trusted."""

    is_caution = True


@dataclass(frozen=True)
class Section:
    """`sections/<name>.js` draws it from `tables`. Its `findings` open the report."""

    name: str
    title: str
    tables: list[Table]
    findings: list[str]
    is_urgent: bool = False


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(rate: float) -> str:
    """As `percent` in `frame/format.js`: more decimals only near the ends."""
    margin = min(rate, 1 - rate)
    return f"{rate:.{1 if not 0 < margin < 0.01 else 4 if margin < 0.00005 else 2}%}"
