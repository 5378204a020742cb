"""Which of K ordered estimates sets Paddock's HIST benchmark."""

import math
from fractions import Fraction


def hist_order(percentile: float, size: int) -> int:
    """The smallest k with (2k - 1) / 2K above the percentile. It exceeds K if there is none."""
    share = Fraction(str(percentile)) / 100
    return math.floor(share * size + Fraction(1, 2)) + 1
