"""Waits until the roots are worth another look."""

import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import watchfiles

from sketchfind.indexing.walk import is_junk

POLL_SECONDS = 30.0
"""Network shares send no events, so the roots are scanned this often in any case."""
_POLL_SHARE = 0.05  # of the time, at most, goes into those scans


class Watcher:
    """Sets `wake` when the system reports a change below a root, or when `stop` is set."""

    def __init__(self, index: Path, stop: threading.Event) -> None:
        self.wake = threading.Event()
        self._index, self._stop = index, stop
        self._roots: set[Path] = set()
        self._retired = threading.Event()
        self._thread: threading.Thread | None = None

    def follow(self, roots: Collection[Path]) -> None:
        """Watch those of the roots that are there now."""
        present = {root for root in roots if root.is_dir()}
        if present != self._roots or not self._thread:
            self.close()
            self._roots, self._retired = present, threading.Event()
            self._thread = threading.Thread(target=self._listen, name="watch", daemon=True)
            self._thread.start()

    def wait(self, scan_seconds: float) -> None:
        self.wake.wait(max(POLL_SECONDS, scan_seconds / _POLL_SHARE))

    def close(self) -> None:
        self._retired.set()
        if self._thread:
            self._thread.join()

    def is_set(self) -> bool:
        """Whether to stop listening. With this, `watchfiles` takes the watcher for an event."""
        return self._stop.is_set() or self._retired.is_set()

    def _listen(self) -> None:
        # A tree past the system's limit of watches, or with names that are not UTF-8, is left to polling.
        with suppress(OSError, RuntimeError, ValueError, TypeError):
            for _ in watchfiles.watch(
                *self._roots,
                watch_filter=self._matters,
                step=200,
                stop_event=self,
                force_polling=False,
                ignore_permission_denied=True,
            ):
                self.wake.set()
        while not self.is_set():
            self._retired.wait(0.2)
        if self._stop.is_set():
            self.wake.set()

    def _matters(self, _change: watchfiles.Change, path: str) -> bool:
        return not (Path(path).is_relative_to(self._index) or is_junk(Path(path).name))
