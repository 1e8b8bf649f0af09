"""Indexes while the server runs."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from sketchfind.errors import IndexBusy, SketchfindError
from sketchfind.indexing.progress import Progress, Report
from sketchfind.indexing.watching import POLL_SECONDS
from sketchfind.library import Library

Result = TypeVar("Result")

_STOP_SECONDS = 10  # at the server's end; the index survives a run that is cut short
_GIVE_WAY_SECONDS = 90  # a decoder that hangs is given up before this


class Indexer:
    """A thread that keeps the library in step with its folders, and starts again after any failure."""

    def __init__(
        self,
        library: Library,
        *,
        model: bool,
        finished: Callable[[Report], object] = lambda _: None,
        announce: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.progress: Progress | None = Progress("scanning", 0, None, None)
        self.report = Report()
        """Of the last pass that came to its end."""
        self.failure: str | None = None
        """Why indexing has stopped for now."""
        self.paused = False
        self._library = library
        self._model = model
        self._tell = finished
        self._announce = announce
        self._control = threading.Lock()
        self._wanted = False
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._settled = False
        self._warmed: set[str] = set()

    def start(self) -> None:
        self._wanted = True
        self._restart()

    def stop(self) -> None:
        self._wanted = False
        self._stop.set()
        if self._thread:
            self._thread.join(_STOP_SECONDS)

    def set_paused(self, paused: bool) -> None:
        with self._control:
            self.paused = paused
            self._restart()

    def give_way(self, change: Callable[[], Result]) -> Result:
        """Interrupt indexing for a change that needs the writer's lock, and then look at the folders again."""
        with self._control:
            self._stop.set()
            deadline = time.monotonic() + _GIVE_WAY_SECONDS
            try:
                while self._thread and self._thread.is_alive() and time.monotonic() < deadline:
                    try:
                        return change()
                    except IndexBusy:  # our own run has yet to reach its next step
                        continue
                return change()
            finally:
                self._restart()

    def _restart(self) -> None:
        self._stop.set()
        if self._wanted and not self.paused:
            self._stop = threading.Event()
            arguments = (self._stop, self._thread)
            self._thread = threading.Thread(target=self._keep_up, args=arguments, name="indexer", daemon=True)
            self._settled = False
            self.progress = self.progress or Progress("scanning", 0, None, None)
            self._thread.start()

    def _keep_up(self, stop: threading.Event, predecessor: threading.Thread | None) -> None:
        def finished(report: Report) -> None:
            if not stop.is_set():
                self._finished(report)

        if predecessor:
            predecessor.join()
        while not stop.is_set():
            try:
                self._library.watch(stop, model=self._model, progress=self._note, finished=finished)
            except BaseException as error:  # a panic in a library written in Rust is no Exception
                self._fail(error)
                stop.wait(POLL_SECONDS)

    def _fail(self, error: BaseException) -> None:
        expected = isinstance(error, SketchfindError)  # such as a full disk, which may pass
        cause = str(error) if expected else f"an unexpected {type(error).__name__}: {error}"
        if cause != self.failure:
            with suppress(OSError):  # the terminal may have been closed
                self._announce(f"indexing stopped, and will be tried again: {cause}")
            if not expected:
                logging.getLogger(__name__).error("Its traceback, for a bug report:", exc_info=error)
        self.progress, self.failure = None, cause

    def _note(self, progress: Progress) -> None:
        is_routine = self._settled and progress.stage == "scanning" and not progress.total
        self.progress = None if is_routine else progress
        # With the first pictures, and again with the first analysed ones, a search has more to load.
        count = {"reading": "pictures", "analysing": "learned", "refining": "learned"}.get(progress.stage)
        if count and count not in self._warmed and getattr(self._library.info(), count):
            self._warmed.add(count)
            self._library.warm_up()

    def _finished(self, report: Report) -> None:
        self.report, self.failure, self._settled = report, None, True
        with suppress(OSError):
            self._tell(report)
        progress = self.progress
        if progress and progress.done < (progress.total or 0) and not report.model_problem:
            return  # the pass gave way to new files, and the job goes on
        self.progress = None
        if "all" not in self._warmed and len(self._library):
            self._warmed.add("all")
            self._library.warm_up(all_methods=True)
