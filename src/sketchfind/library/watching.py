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
        from sketchfind.indexing.watching import Watcher

        self.info()  # a missing index is an error now; later, it is being rebuilt
        with closing(Watcher(self.path, self._has_folder)) as watcher:
            while not stop.wait(0.1):
                if not (watcher.is_due() and self._database.exists()):
                    continue
                watcher.listen_to(self._known_roots())
                changed = watcher.take()
                with suppress(IndexBusy):  # the other writer is doing this work, or will be done by next time
                    with self._indexing(progress, stop, model=model) as run:
                        started = time.monotonic()
                        run.scan(changed=changed)
                        if changed is None and not (run.report.added or run.report.updated):
                            watcher.after_full_scan(time.monotonic() - started)
                        run.analyse(give_way=watcher.is_due)
                    finished(run.report)

    def _has_folder(self, path: str) -> bool:
        with self._database.reading() as connection:
            return folders.has_folder(connection, path)
