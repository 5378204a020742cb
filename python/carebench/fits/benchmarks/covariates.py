"""Providers' attributes, which are text, as the terms of a model."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from carebench.stats.arrays import Floats

type Attributes = Mapping[str, Mapping[str, str | None]]

VOLUME = "volume"
GROUPED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def terms(
    names: Sequence[str], ids: Sequence[str], denominators: Floats, attributes: Attributes
) -> dict[str, Floats]:
    """A value for each provider under each term's name. A term that does not vary is left out."""
    found: dict[str, Floats] = {}
    for name in names:
        if name == VOLUME:
            found[name] = np.log(denominators)
        else:
            found |= _attribute_terms(name, [attributes.get(id, {}).get(name) or "" for id in ids])
    return {term: values for term, values in found.items() if np.ptp(values) > 0}


def _attribute_terms(name: str, cells: list[str]) -> dict[str, Floats]:
    """Numbers share one slope. Any other value, blank included, is a level of its own.

    The reference is the numbers if there are any, and otherwise the commonest level. Values that
    differ only in case or spaces are one level, named by its commonest spelling.
    """
    numbers = np.array([_number(cell) for cell in cells])
    is_number = np.isfinite(numbers)
    keys = np.array([" ".join(cell.lower().split()) for cell in cells])
    spellings: dict[str, str] = {}
    for cell, _ in Counter(sorted(np.array(cells)[~is_number].tolist())).most_common():
        spellings.setdefault(keys[cells.index(cell)], cell)
    levels = {f"{name}={cell}": (keys == key).astype(float) for key, cell in spellings.items()}
    if is_number.any():
        centre = np.median(numbers[is_number])
        return {name: np.where(is_number, numbers, centre)} | levels
    del levels[max(levels, key=lambda term: levels[term].sum())]
    return levels


def _number(cell: str) -> float:
    """A comma may group thousands."""
    try:
        return float(cell.replace(",", "") if GROUPED.fullmatch(cell) else cell)
    except ValueError:
        return math.nan
