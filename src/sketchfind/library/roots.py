"""Which folders belong to a library."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from sketchfind.errors import InputError
from sketchfind.files.paths import absolute, identity
from sketchfind.library.base import AnyPath, Base
from sketchfind.store import folders

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Progress
    from sketchfind.indexing.run import Run

Listener = Callable[["Progress"], object]


class Roots(Base):
    def add_root(self, *paths: AnyPath, exclude: Sequence[str] | None = None) -> None:
        """Make these folders part of the library without reading them yet. The next `add` or `watch` does."""
        roots = self._checked_roots(paths)
        # With nothing to change there is no need to write, so another writer is not in the way.
        if exclude is not None or not set(roots) <= self._known_roots():
            with self._run(create=True) as run:
                run.add_roots(roots, exclude)

    def remove_root(self, path: AnyPath) -> None:
        """Forget a root, or an offline folder within one, with its pictures and imported tags."""
        with self._run() as run:
            run.remove(absolute(path))

    def move_root(self, old: AnyPath, new: AnyPath) -> None:
        """Point a root at its new place. Nothing is recomputed."""
        if not absolute(new).is_dir():
            raise InputError(f"{new} is not a folder")
        with self._run() as run:
            run.move(absolute(old), absolute(new))

    @contextmanager
    def _run(
        self, progress: Listener | None = None, stop: Event | None = None, *, create: bool = False
    ) -> Iterator[Run]:
        from sketchfind.indexing.executor import Executor
        from sketchfind.indexing.progress import Monitor
        from sketchfind.indexing.run import Run

        with self._database.writing(create=create) as connection:
            yield Run(
                self._database,
                connection,
                Monitor(progress, stop),
                self._cluster.executor if self._cluster else Executor(),
            )

    def _known_roots(self) -> set[Path]:
        if not self._database.exists():
            return set()
        with self._database.reading() as connection:
            return set(folders.excludes_by_root(connection))

    def _checked_roots(self, paths: Iterable[AnyPath]) -> list[Path]:
        """A known root may be offline; anything else must be a folder. One folder keeps its first name."""
        roots = [absolute(path) for path in paths]
        known = self._known_roots()
        for root in roots:
            if root not in known and not os.path.isdir(root):  # noqa: PTH112 (it never raises)
                raise InputError(f"there is no folder {root}")
            if root.is_relative_to(self.path):
                raise InputError(f"{root} is the index itself: name another folder for the index")
        if known.issuperset(roots):  # as on every pass of `watch`, which need not look at each root twice
            return roots
        present = {root: identity(root) for root in (*known, *roots) if os.path.isdir(root)}  # noqa: PTH112
        names = {identity: root for root, identity in reversed(present.items())}
        return [root if root in known else names[present[root]] for root in roots]
