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
from sketchfind.store import folders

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

        with closing(Watcher(self.path, self._has_folder)) as watcher:
            while not stop.wait(0.1):
                if not watcher.is_due():
                    continue
                watcher.listen_to(self._known_roots())
                changed = watcher.take()
                with suppress(IndexBusy):  # the other writer is doing this work, or will be done by next time
                    started = time.monotonic()
                    report = self.add(model=False, progress=progress, stop=stop)
                    if changed is None and not (report.added or report.updated):
                        watcher.after_full_scan(time.monotonic() - started)
                    if model and not stop.is_set():
                        # This pass may take hours, so it gives way to new files.
                        with self._run(progress, stop) as run, suppress(Stopped):
                            run.learn(self._network, needs.learned(self._network), give_way=watcher.is_due)
                        report.warnings += run.report.warnings
                    finished(report)

    def _has_folder(self, path: str) -> bool:
        with self._database.reading() as connection:
            return folders.has_folder(connection, path)
