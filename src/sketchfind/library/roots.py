"""Which folders belong to a library."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING
from unicodedata import normalize

from sketchfind.errors import InputError, NotFound
from sketchfind.files.paths import absolute, identity
from sketchfind.library.base import AnyPath, Base
from sketchfind.store import folders
from sketchfind.store.database import commit
from sketchfind.store.roots import remove_excludes

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Progress
    from sketchfind.indexing.run import Run

Listener = Callable[["Progress"], object]


class Roots(Base):
    def add_root(self, *paths: AnyPath, exclude: Sequence[str] | None = None) -> list[Path]:
        """Make these folders part of the library without reading them yet. The next `add` or `watch` does.

        The `exclude` globs add to those that the folders have. Without folders they go to every root.
        Returns the folders as the index names them.
        """
        roots = self._checked_roots(paths)
        globs = [exclude] if isinstance(exclude, str) else list(exclude or ())
        if globs and not roots:
            self.add_excludes(*globs)
        # With nothing to change there is no need to write, so another writer is not in the way.
        elif globs or not (self._database.exists() and set(roots) <= self._known_roots()):
            with self._run(create=True) as run:
                run.add_roots(roots, globs)
        return roots

    def add_excludes(self, *globs: str, root: AnyPath | None = None) -> None:
        """Leave matching names or paths out of one root, or of all. Their pictures leave the index at once."""
        if not (roots := self._chosen_roots(root)):
            raise InputError("there is no folder to exclude anything from: name one")
        with self._run() as run:
            run.add_roots(roots, globs)

    def remove_excludes(self, *globs: str, root: AnyPath | None = None) -> None:
        """Take these excludes back, in one root or in all. The next `add` or `watch` indexes what they hid."""
        roots = self._chosen_roots(root)
        with self._run() as run:
            remove_excludes(run.connection, roots, globs)
            commit(run.connection)

    def remove_root(self, path: AnyPath) -> None:
        """Forget a root, or an offline folder within one. What another root covers stays."""
        with self._run() as run:
            run.remove(self._as_indexed(path))

    def move_root(self, old: AnyPath, new: AnyPath) -> None:
        """Point a root at its new place. Nothing is recomputed."""
        if not absolute(new).is_dir():
            raise InputError(f"{new} is not a folder")
        with self._run() as run:
            run.move(self._as_indexed(old), absolute(new))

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

    def _chosen_roots(self, root: AnyPath | None) -> list[Path]:
        known = self._known_roots()
        if root is None:
            return sorted(known)
        if self._as_indexed(root) not in known:
            raise NotFound(f"{root} is not a root: see `sketchfind roots list`")
        return [self._as_indexed(root)]

    def _as_indexed(self, path: AnyPath) -> Path:
        """A root's name as the index has it, where `path` is that name in another Unicode form."""
        typed, known = absolute(path), self._known_roots()
        if typed in known:
            return typed
        return next(
            (root for root in known if normalize("NFC", str(root)) == normalize("NFC", str(typed))), typed
        )

    def _checked_roots(self, paths: Iterable[AnyPath]) -> list[Path]:
        """A known root may be offline; anything else must be a folder. One folder keeps its first name."""
        roots = [absolute(path) if os.path.isdir(path) else self._as_indexed(path) for path in paths]  # noqa: PTH112
        known = self._known_roots()
        for root in roots:
            if root not in known and not os.path.isdir(root):  # noqa: PTH112 (it never raises)
                raise InputError(f"there is no folder {root}")
            if root.is_relative_to(self.path):
                raise InputError(f"{root} is the index itself: name another folder for the index")
        if known.issuperset(roots):  # then no disk has to wake
            return roots
        present = {root: identity(root) for root in (*known, *roots) if os.path.isdir(root)}  # noqa: PTH112
        names = {identity: root for root, identity in reversed(present.items())}
        return [root if root in known else names[present[root]] for root in roots]
