"""Says when the roots are worth another look."""

import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import watchfiles

from sketchfind.indexing.walk import is_junk

POLL_SECONDS = 30.0
"""Network shares send no events, so the roots are scanned this often in any case."""
_POLL_SHARE = 0.05  # of the time, at most, goes into those scans


class Watcher:
    def __init__(self, index: Path) -> None:
        self._index = index
        self._changed = threading.Event()
        self._retired = threading.Event()
        self._roots: set[Path] = set()
        self._thread: threading.Thread | None = None
        self._next_poll = 0.0

    def before_scan(self, roots: Collection[Path]) -> None:
        """Listen for changes from now on, in those of the roots that are there."""
        self._changed.clear()
        self.after_scan(0)
        present = {root for root in roots if root.is_dir()}
        if present != self._roots:
            self.close()
            self._roots = present
            self._retired = threading.Event()
            self._thread = threading.Thread(target=self._listen, name="watch", daemon=True)
            self._thread.start()

    def after_scan(self, seconds: float) -> None:
        """`seconds` is how long a scan that found nothing took."""
        self._next_poll = time.monotonic() + max(POLL_SECONDS, seconds / _POLL_SHARE)

    def is_due(self) -> bool:
        return self._changed.is_set() or time.monotonic() >= self._next_poll

    def close(self) -> None:
        self._retired.set()
        if self._thread:
            self._thread.join()

    def _listen(self) -> None:
        # A tree past the system's limit of watches, or with names that are not UTF-8, is left to polling.
        with suppress(OSError, RuntimeError, ValueError, TypeError):
            for _ in watchfiles.watch(
                *self._roots,
                watch_filter=self._matters,
                step=200,
                stop_event=self._retired,
                force_polling=False,
                ignore_permission_denied=True,
            ):
                self._changed.set()

    def _matters(self, _change: watchfiles.Change, path: str) -> bool:
        return not (Path(path).is_relative_to(self._index) or is_junk(Path(path).name))
