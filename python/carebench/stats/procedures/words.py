"""Descriptions as words and word pieces, in any script."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
import regex
from scipy.sparse import csr_array

_PREFIX_LENGTHS = (3, 4, 6)
_SUFFIX_LENGTHS = (4, 6)
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hira}\p{Kana}\p{Hang}\p{Thai}\p{Laoo}\p{Khmr}\p{Mymr}]")


@dataclass(frozen=True)
class TokenCounts:
    """`matrix` has one row a description, and one column for each of the sorted `tokens`."""

    tokens: list[str]
    matrix: csr_array


def words(description: str) -> list[str]:
    """The case-folded runs of letters and digits. An accent or vowel sign stays with its letter."""
    folded = unicodedata.normalize("NFKC", description).casefold()
    # Folding alone would keep the Turkish dotted and dotless i apart from their capitals.
    return list(_WORD.findall(folded.replace("i\u0307", "i").replace("\u0131", "i")))


def words_and_pieces(description: str) -> list[str]:
    """Each word with its pieces, so that `lap` meets `laparoscopic`, and one -ectomy another."""
    return [token for word in words(description) for token in (word, *_pieces(word))]


def count_tokens(descriptions: Sequence[str], split: Callable[[str], list[str]]) -> TokenCounts:
    found = [split(description) for description in descriptions]
    tokens = sorted({token for own in found for token in own})
    positions = {token: position for position, token in enumerate(tokens)}
    columns = np.array([positions[token] for own in found for token in own], dtype=np.int32)
    rows = np.repeat(np.arange(len(found), dtype=np.int32), [len(own) for own in found])
    matrix = csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(found), len(tokens)))
    return TokenCounts(tokens, matrix)


@cache
def _pieces(word: str) -> list[str]:
    """Prefixes and suffixes; or, where a script runs words together, every pair of characters."""
    if _UNSPACED.search(word):
        return [f"-{first}{second}-" for first, second in pairwise(word)]
    prefixes = [f"{word[:length]}-" for length in _PREFIX_LENGTHS if length <= len(word)]
    return prefixes + [f"-{word[-length:]}" for length in _SUFFIX_LENGTHS if length < len(word)]
