"""How an indexing run reports on itself, and is told to stop."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event

from sketchfind.indexing.workload import Stage, Workload
from sketchfind.store.lookup import Skipped
from sketchfind.store.notes import Note


@dataclass(frozen=True)
class Progress:
    """One count for the whole job, in pictures. A picture that has been through some stages counts in part."""

    stage: Stage
    """What is being done just now."""
    done: int
    """Never falls while work remains."""
    total: int | None
    """None while the folders are searched and no work is known yet; `done` is then the files seen."""
    seconds_left: float | None
    bytes_done: int | None = None
    bytes_total: int | None = None
    """Of the download, in that stage."""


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
    damaged: list[Note] = field(default_factory=list)
    """Files that are indexed, though something is wrong with them."""
    left_out: dict[str, int] = field(default_factory=dict)
    """How many of each kind were passed over."""
    offline: list[Path] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    model_problem: str | None = None
    """Why the model could not be used. It is among the warnings too."""


class Stopped(BaseException):
    """The run was asked to stop; what it committed stays. Like Ctrl-C, it passes through other code's handlers."""


class Monitor:
    """Passes progress on, and ends the run at the next step once `stop` is set."""

    def __init__(
        self, listener: Callable[[Progress], object] | None = None, stop: Event | None = None
    ) -> None:
        self._listener = listener
        self._stop = stop
        self.workload = Workload()

    def work(self, stage: Stage, waiting: Mapping[Stage, int]) -> None:
        """`waiting` is the number of pictures that have yet to go through each stage."""
        self.workload.update(waiting)
        self.step(stage, 0)

    def step(self, stage: Stage, done: int, total: int | None = None) -> None:
        """For the stages that are not counted in pictures: files seen while scanning, or bytes downloaded."""
        if self._stop and self._stop.is_set():
            raise Stopped
        job = self.workload
        progress = Progress(stage, job.done, job.total or None, job.seconds_left())
        if stage == "downloading":
            progress = replace(progress, bytes_done=done, bytes_total=total)
        elif not job.total:
            progress = replace(progress, done=done)
        if self._listener:
            self._listener(progress)
