"""Brings an index in step with its folders."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from threading import Event
from typing import TYPE_CHECKING

from sketchfind.files.paths import absolute
from sketchfind.library.base import AnyPath
from sketchfind.library.roots import Listener, Roots

if TYPE_CHECKING:
    from sketchfind.indexing.progress import Report


class Indexing(Roots):
    def add(
        self,
        *paths: AnyPath,
        model: bool = True,
        tags: AnyPath | None = None,
        exclude: Sequence[str] | None = None,
        betas: Iterable[int] = (),
        grids: Iterable[str] = (),
        sizes: Iterable[int] = (),
        progress: Listener | None = None,
        stop: Event | None = None,
    ) -> Report:
        """Index these folders, or look again at all known ones. Unchanged files are not read.

        `tags` is a `file,tags` table. `exclude` holds globs, which the folders then keep. `betas`, `grids` and
        `sizes` add to the stored ARP and IDM features. Setting `stop` ends the run early, with its work kept.
        """
        from sketchfind.indexing import needs
        from sketchfind.indexing.progress import Stopped
        from sketchfind.indexing.tag_tables import read_tag_table

        roots = self._checked_roots(paths)
        table = absolute(tags) if tags else None
        rows = read_tag_table(table) if table else []
        additions = needs.checked_additions(betas, grids, sizes)
        with self._run(progress, stop, create=bool(roots)) as run, suppress(Stopped):
            run.scan(
                roots,
                [exclude] if isinstance(exclude, str) else exclude,
                needs.model_free(run.connection, additions),
            )
            if table:
                run.import_tags(table, rows)
            if model:
                run.learn(self._network, needs.learned(self._network))
        return run.report
