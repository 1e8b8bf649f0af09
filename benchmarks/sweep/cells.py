"""How one cell is timed, and what it should cost."""

import subprocess
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.common import COMMAND, median_ms, seconds

INTERFACES = ("Python", "HTTP", "page", "CLI")
RUNS = 4
"""The first warms up, and the median of the others counts."""

INSTANT = 100
# What starting a command may add: one that only reads the catalogue, one with kernels, and one with the model.
LIGHT_START, PLAIN_START, MODEL_START = 100, 600, 1400


class Feature(NamedTuple):
    """All times are milliseconds."""

    name: str
    times: dict[str, float]
    """By interface."""
    work: float = INSTANT
    start: float = PLAIN_START

    def should_cost(self, interface: str) -> float:
        return self.work + (self.start if interface == "CLI" else 0)


def once_ms(work: Callable[[], object]) -> float:
    return 1000 * seconds(work)


def repeated_ms(work: Callable[[], object]) -> float:
    return median_ms(lambda _: work(), range(RUNS))


def command_ms(*arguments: object) -> float:
    """One whole process."""
    return once_ms(lambda: subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True))
