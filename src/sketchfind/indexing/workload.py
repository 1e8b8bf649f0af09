"""Turns the pictures that wait for each stage of indexing into one count, and the time that is left."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Literal

from sketchfind.kernels.cores import CORES

Stage = Literal["scanning", "reading", "computing", "updating", "downloading", "analysing", "refining"]

# Roughly the seconds that a camera's photo takes on one core. They weigh the stages, and stand in for a stage's
# own speed until that has been seen.
_SECONDS: dict[Stage, float] = {
    "reading": 0.05,
    "computing": 0.02,
    "updating": 0.02,
    "analysing": 0.1,
    "refining": 0.15,
}


class Workload:
    """It may outlast a run, so that a job which gives way to new files goes on counting where it was."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._updated = clock()
        self._waiting: Counter[Stage] = Counter()
        self._seen: dict[Stage, tuple[float, int]] = {}
        self._left = 0.0
        self.total = 0

    @property
    def done(self) -> int:
        return int(self.total - self._left)

    def update(self, waiting: Mapping[Stage, int]) -> None:
        """More pictures waiting add to the total. Fewer take their share of the work off what is left."""
        before, self._waiting = self._waiting, +Counter(waiting)
        finished = before - self._waiting
        if finished:
            self._left *= 1 - _work(finished) / _work(before)
        added = max((self._waiting - before).values(), default=0)
        self._left += added
        self.total += added
        now = self._clock()
        if finished:
            stage = next(
                each for each in _SECONDS if each in finished
            )  # a file without a picture skips the rest
            seconds, pictures = self._seen.get(stage, (0.0, 0))
            self._seen[stage] = seconds + now - self._updated, pictures + finished[stage]
        self._updated = now

    def seconds_left(self) -> float | None:
        """None until some work has been timed."""
        if not self._seen:
            return None
        rates = {stage: seconds / CORES for stage, seconds in _SECONDS.items()}
        rates |= {stage: seconds / pictures for stage, (seconds, pictures) in self._seen.items()}
        if "refining" not in self._seen:  # the same model on the same processor
            rates["refining"] = rates["analysing"] * _SECONDS["refining"] / _SECONDS["analysing"]
        return sum(rates[stage] * count for stage, count in self._waiting.items())


def _work(pictures: Mapping[Stage, int]) -> float:
    return sum(_SECONDS[stage] * count for stage, count in pictures.items())
