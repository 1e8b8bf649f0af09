"""Indexes while the server runs."""

import threading
from collections.abc import Callable

from sketchfind.errors import SketchfindError
from sketchfind.indexing.progress import Progress, Report
from sketchfind.indexing.watching import POLL_SECONDS
from sketchfind.library import Library


class Indexer:
    """A thread that keeps the library in step with its folders."""

    def __init__(
        self,
        library: Library,
        *,
        model: bool,
        finished: Callable[[Report], object] = lambda _: None,
        announce: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.progress: Progress | None = Progress("scanning", 0, None, None)
        self.warnings: list[str] = []
        self._library = library
        self._model = model
        self._tell = finished
        self._announce = announce
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._keep_up, name="indexer", daemon=True)
        self._settled = False
        self._warmed: set[str] = set()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(10)

    def _keep_up(self) -> None:
        while not self._stop.is_set():
            try:
                self._library.watch(
                    self._stop, model=self._model, progress=self._note, finished=self._finished
                )
            except SketchfindError as error:  # such as a full disk, which may pass
                self._announce(f"indexing stopped: {error}")
                self.progress = None
                self.warnings = [str(error)]
                self._stop.wait(POLL_SECONDS)

    def _note(self, progress: Progress) -> None:
        if not (self._settled and progress.stage == "scanning"):  # a routine look is no news
            self.progress = progress
        # With the first pictures, and again with the first learned ones, a search has more to load.
        if progress.stage in ("reading", "learning") and progress.done and progress.stage not in self._warmed:
            self._warmed.add(progress.stage)
            self._library.warm_up()

    def _finished(self, report: Report) -> None:
        self.progress = None
        self.warnings = report.warnings
        self._settled = True
        self._tell(report)
        if "all" not in self._warmed:
            self._warmed.add("all")
            self._library.warm_up(all_methods=True)
