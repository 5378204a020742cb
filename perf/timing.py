"""The clock and the table that every timing script uses."""

import time
from collections.abc import Callable, Sequence


def timed[T](work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    """The shortest wall time of `repeats` calls, in seconds, and the last call's result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def print_table(rows: Sequence[dict[str, object]]) -> None:
    """Print rows as a Markdown table, with floats to three significant digits."""
    lines = [list(rows[0]), ["---"] * len(rows[0])]
    lines += [
        [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row.values()]
        for row in rows
    ]
    for line in lines:
        print(f"| {' | '.join(line)} |")
