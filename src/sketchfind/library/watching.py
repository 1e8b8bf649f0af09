"""Keeps an index in step while its folders change."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing, suppress
from threading import Event
from typing import TYPE_CHECKING

from sketchfind.errors import IndexBusy
from sketchfind.library.indexing import Indexing
from sketchfind.library.roots import Listener

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Report


class Watching(Indexing):
    def watch(
        self,
        stop: Event,
        *,
        model: bool = True,
        progress: Listener | None = None,
        finished: Callable[[Report], object] = lambda _: None,
    ) -> None:
        """Keep all roots in step until `stop` is set, calling `finished` after each pass."""
        from sketchfind.indexing import needs
        from sketchfind.indexing.progress import Stopped
        from sketchfind.indexing.watching import Watcher

        with closing(Watcher(self.path)) as watcher:
            while not stop.wait(0.1):
                if not watcher.is_due():
                    continue
                watcher.before_scan([root.path for root in self.info().roots])
                with suppress(IndexBusy):  # the other writer is doing this work, or will be done by next time
                    started = time.monotonic()
                    report = self.add(model=False, progress=progress, stop=stop)
                    watcher.after_scan(0 if report.added or report.updated else time.monotonic() - started)
                    if model and not stop.is_set():
                        # This pass may take hours, so it gives way to new files.
                        with self._run(progress, stop) as run, suppress(Stopped):
                            run.learn(self._network, needs.learned(self._network), give_way=watcher.is_due)
                        report.warnings += run.report.warnings
                    finished(report)
