"""How an indexing run reports on itself, and is told to stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Literal

from sketchfind.store.lookup import Skipped

Stage = Literal["scanning", "reading", "computing", "downloading", "learning"]


@dataclass(frozen=True)
class Progress:
    """`done` of `total` files, pictures or (when downloading) bytes."""

    stage: Stage
    done: int
    total: int | None
    seconds_left: float | None


@dataclass
class Report:
    """What one indexing run did."""

    added: int = 0
    """Pictures that are new to the index. A moved file or an identical copy adds none."""
    updated: int = 0
    """Files that were moved, copied or retagged, and whose pictures were known."""
    removed: int = 0
    """Files that are no longer at their path."""
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    offline: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Stopped(BaseException):
    """The run was asked to stop; what it committed stays. Like Ctrl-C, it passes through other code's handlers."""


class Monitor:
    """Passes progress on, and ends the run at the next step once `stop` is set."""

    def __init__(
        self, listener: Callable[[Progress], object] | None = None, stop: Event | None = None
    ) -> None:
        self._listener = listener
        self._stop = stop
        self._stage: Stage | None = None
        self._since = 0.0, 0

    def step(self, stage: Stage, done: int, total: int | None = None) -> None:
        if self._stop and self._stop.is_set():
            raise Stopped
        now = time.monotonic()
        if stage != self._stage:
            self._stage = stage
            self._since = (now, done)
        started, done_before = self._since
        left = (
            (now - started) * (total - done) / (done - done_before) if total and done > done_before else None
        )
        if self._listener:
            self._listener(Progress(stage, done, total, left))
