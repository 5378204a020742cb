"""The forms in which headers and other names are compared."""

import re


def loose(name: str) -> str:
    """A header or level without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def snake(name: str) -> str:
    """A header as a column name."""
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")
