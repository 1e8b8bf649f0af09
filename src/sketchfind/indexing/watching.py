"""Says when the roots are worth another look, and at what."""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import watchfiles
from watchfiles import Change

from sketchfind.errors import IndexUnavailable
from sketchfind.files.excludes import is_walked
from sketchfind.indexing.walk import is_picture_name
from sketchfind.media.sidecars import find_sidecars

POLL_SECONDS = 30.0
"""Network shares send no events, so the roots are scanned this often in any case."""
_POLL_SHARE = 0.05  # of the time, at most, goes into those scans
_SIDECAR_SUFFIXES = (".xmp", ".json")


class Watcher:
    def __init__(self, index: Path, is_indexed_folder: Callable[[str], bool]) -> None:
        self._index = index
        self._is_indexed_folder = is_indexed_folder
        self._changed: set[str] = set()
        self._taking = threading.Lock()
        self._retired = threading.Event()
        self._real_roots: dict[Path, Path] = {}
        self._thread: threading.Thread | None = None
        self._next_poll = 0.0

    def is_due(self) -> bool:
        return bool(self._changed) or time.monotonic() >= self._next_poll

    def take(self) -> set[str] | None:
        """The paths that changed since the last call, or None if it is time to scan everything."""
        with self._taking:
            changed, self._changed = self._changed, set()
        if time.monotonic() < self._next_poll:
            return changed
        self.after_full_scan(0)
        return None

    def after_full_scan(self, seconds: float) -> None:
        """`seconds` is how long a scan that found nothing took."""
        self._next_poll = time.monotonic() + max(POLL_SECONDS, seconds / _POLL_SHARE)

    def listen_to(self, roots: Collection[Path]) -> None:
        """Note changes from now on, in those of the roots that are there."""
        present = {root: root.resolve() for root in roots if os.path.isdir(root)}
        if present != self._real_roots:
            self.close()
            self._real_roots = present
            self._retired = threading.Event()
            self._thread = threading.Thread(target=self._listen, name="watch", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._retired.set()
        if self._thread:
            self._thread.join()

    def _listen(self) -> None:
        # A tree past the system's limit of watches, or with names that are not UTF-8, is left to polling.
        with suppress(OSError, RuntimeError, ValueError, TypeError):
            for events in watchfiles.watch(
                *self._real_roots,
                watch_filter=None,
                step=200,
                stop_event=self._retired,
                force_polling=False,
                ignore_permission_denied=True,
            ):
                with suppress(IndexUnavailable):
                    paths = set(self._that_matter(events))
                    with self._taking:
                        self._changed |= paths

    def _that_matter(self, events: Iterable[tuple[Change, str]]) -> Iterator[str]:
        """The paths of pictures, of their sidecars, and of folders that came or went."""
        possible_sidecars = defaultdict(set)
        for change, reported in events:
            for path in self._as_walked(Path(reported)):
                came_or_went = change != Change.modified  # a folder is modified whenever a file in it is
                if is_picture_name(path) or (
                    came_or_went and (os.path.isdir(path) or self._is_indexed_folder(path))
                ):
                    yield path
                elif path.lower().endswith(_SIDECAR_SUFFIXES):
                    possible_sidecars[os.path.dirname(path)].add(path)
        for folder, paths in possible_sidecars.items():
            with suppress(OSError):
                names = {*os.listdir(folder), *map(os.path.basename, paths)}
                yield from paths & {path for found in find_sidecars(folder, names).values() for path in found}

    def _as_walked(self, path: Path) -> Iterator[str]:
        """The path under each root from which a scan would reach it. macOS reports it with links resolved."""
        if path.is_relative_to(self._index):
            return
        for root, real_root in self._real_roots.items():
            top = root if path.is_relative_to(root) else real_root
            if path.is_relative_to(top) and is_walked(path.relative_to(top)):
                yield str(root / path.relative_to(top))
