"""Brings an index in step with its folders."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from threading import Event
from typing import TYPE_CHECKING

from sketchfind.files.paths import absolute
from sketchfind.library.base import AnyPath
from sketchfind.library.roots import Listener, Roots
from sketchfind.store.database import put_setting

if TYPE_CHECKING:
    from sketchfind.features.edge_plan import EdgePlan
    from sketchfind.features.feature import Feature
    from sketchfind.indexing.needs import Methods, MethodSource
    from sketchfind.indexing.progress import Report
    from sketchfind.indexing.run import Run
    from sketchfind.indexing.workload import Workload


class Indexing(Roots):
    _own_methods: Methods = {}  # noqa: RUF012 (replaced, never changed)
    """Those given to `add`, which need not be installed."""
    _retry = True
    """Each `add` tries again what has failed before, but a watch only until its first whole pass."""

    def add(
        self,
        *paths: AnyPath,
        model: bool = True,
        tags: AnyPath | None = None,
        exclude: Sequence[str] | None = None,
        detail: bool | None = None,
        methods: Iterable[MethodSource] | str = (),
        betas: Iterable[int] = (),
        grids: Iterable[str] = (),
        sizes: Iterable[int] = (),
        progress: Listener | None = None,
        stop: Event | None = None,
    ) -> Report:
        """Index these folders, or look again at all known ones. Unchanged files are not read.

        `tags` is a `file,tags` table. `exclude` holds globs, which the folders then keep. `methods` names optional
        methods, or gives your own, whose features are stored from now on. `betas`, `grids` and `sizes` add to the
        stored ARP and IDM features. Setting `stop` ends the run early, with its work kept.

        With `detail`, parts of the folders' pictures are indexed too, from now on; False drops them again.
        """
        from sketchfind.indexing import needs
        from sketchfind.indexing.tag_tables import read_tag_table

        roots = self._checked_roots(paths)
        table = read_tag_table(absolute(tags)) if tags else None
        edges = needs.checked_additions(betas, grids, sizes)
        asked = needs.checked_methods(methods)
        self._retry = True
        with self._indexing(
            progress, stop, model=model, create=bool(roots), edges=edges, methods=asked
        ) as run:
            if detail is not None:
                run.set_detail(roots, wanted=detail)
            run.scan(roots, [exclude] if isinstance(exclude, str) else exclude)
            if table:
                run.import_tags(table)
            run.analyse()
        return run.report

    def set_detail(self, *paths: AnyPath, wanted: bool = True) -> None:
        """As `add(detail=...)`, without reading anything yet. The next `add` or `watch` does."""
        roots = self._checked_roots(paths)
        with self._run(create=bool(roots)) as run:
            run.add_roots(roots, None)
            run.set_detail(roots, wanted=wanted)

    def import_tags(self, table: AnyPath) -> list[str]:
        """Import a `file,tags` table without looking at the folders. Returns warnings."""
        from sketchfind.indexing.tag_tables import read_tag_table

        rows = read_tag_table(absolute(table))
        with self._run() as run:
            run.import_tags(rows)
        return run.report.warnings

    def export_tags(self, file: AnyPath) -> int:
        """Write all that tables have given as one table, which imports again. Returns its number of rows."""
        from sketchfind.indexing.tag_tables import write_tag_table

        with self._database.reading() as connection:
            return write_tag_table(connection, absolute(file))

    def check(self) -> list[str]:
        """Read the whole index and the model's files, and return a line for each fault. `add` mends them."""
        from sketchfind.store.damage import find_damage

        return find_damage(self._database) + self._network.damage()

    def stored_features(self) -> list[Feature]:
        """The features that this index keeps, as far as their methods are at hand."""
        from sketchfind.indexing import needs

        with self._database.reading() as connection:
            return needs.all_features(connection, self._network, self._own_methods)

    @contextmanager
    def _indexing(
        self,
        progress: Listener | None,
        stop: Event | None,
        *,
        model: bool,
        create: bool = False,
        edges: EdgePlan | None = None,
        methods: Methods | None = None,
    ) -> Iterator[Run]:
        """A run that is ready to scan and analyse. If it is stopped, the next goes on with its progress."""
        from sketchfind.features.edge_plan import EdgePlan
        from sketchfind.indexing import needs
        from sketchfind.indexing.progress import Stopped

        asked = methods or {}
        with self._run(progress, stop, create=create) as run, suppress(Stopped):
            first = needs.model_free(run.connection, edges or EdgePlan())
            needs.request(run.connection, asked)
            own = {**self._own_methods, **asked}
            needs.all_features(run.connection, self._network, own)  # which refuses a clash of names
            self._own_methods = own
            if model:
                put_setting(run.connection, "learned", [each.name for each in needs.learned(self._network)])
            kept = needs.requested(run.connection, own)
            wanted = [
                each.using(self._network)
                for each in kept
                if model or each.name in asked or not needs.downloads(each)
            ]
            run.plan(
                needs.Needs(first, self._network if model else None, wanted, self._retry), self._workload
            )
            yield run
            del self._workload
            self._retry = False

    @cached_property
    def _workload(self) -> Workload:
        from sketchfind.indexing.workload import Workload

        return Workload()
