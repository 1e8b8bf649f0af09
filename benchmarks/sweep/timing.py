"""One row of the sweep, and the ways to time its cells."""

import subprocess
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.common import COMMAND, median_ms, seconds

INTERFACES = ("Python", "HTTP", "page", "CLI")
RUNS = 4
"""The first warms up, and the median of the others counts."""
INSTANT = 100


class Row(NamedTuple):
    """All times are milliseconds."""

    name: str
    times: dict[str, float]
    """By interface."""
    target: float = INSTANT
    """For every interface but the command line, whose time is mostly Python's start."""


def once_ms(work: Callable[[], object]) -> float:
    return 1000 * seconds(work)


def repeated_ms(work: Callable[[], object]) -> float:
    return median_ms(lambda _: work(), range(RUNS))


def command_ms(*arguments: object) -> float:
    """One whole process."""
    return once_ms(lambda: subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True))
