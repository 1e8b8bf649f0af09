"""The public face of an index.

Indexing and searching are imported on first use, so that opening a library to look at it stays quick.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Self

from sketchfind import places
from sketchfind.errors import IndexBusy, InputError
from sketchfind.features.versions import LEARNED
from sketchfind.store import folders, lookup
from sketchfind.store.database import Database, get_setting
from sketchfind.store.summary import Info, summarise

if TYPE_CHECKING:
    from sketchfind.cluster import Cluster
    from sketchfind.indexing.progress import Progress, Report
    from sketchfind.indexing.run import Run
    from sketchfind.ink.read import SketchSource
    from sketchfind.model.network import Network
    from sketchfind.search.engine import Engine, WeightsSource
    from sketchfind.search.examples import ExampleSource
    from sketchfind.search.explanation import Explanation
    from sketchfind.search.hits import Results
    from sketchfind.search.method import Method
    from sketchfind.store.snapshot import Snapshots

AnyPath = str | os.PathLike[str]
Listener = Callable[["Progress"], object]


class Library:
    """An index of pictures. Threads may share one, and searches work while it is being written."""

    def __init__(
        self,
        path: AnyPath | None = None,
        *,
        model_folder: AnyPath | None = None,
        network: Network | None = None,
        cluster: Cluster | None = None,
    ) -> None:
        """`path` is the index's folder, which the first `add` makes. `model_folder` spares the download.

        Libraries that are given the same `network` share one loaded model. With a `cluster`, its workers do
        the indexing and the scanning.
        """
        self.path = places.absolute(path) if path else places.default_index()
        self._model_folder = places.absolute(model_folder) if model_folder else places.named_model()
        self._database = Database(self.path)
        self._info: Info | None = None
        self._given_network = network
        self._cluster = cluster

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
        from sketchfind.indexing.progress import Stopped
        from sketchfind.indexing.tag_tables import read_tag_table
        from sketchfind.search import needs

        roots = self._checked_roots(paths)
        table = places.absolute(tags) if tags else None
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

    def watch(
        self,
        stop: Event,
        *,
        model: bool = True,
        progress: Listener | None = None,
        finished: Callable[[Report], object] = lambda _: None,
    ) -> None:
        """Keep all roots in step until `stop` is set, calling `finished` after each pass."""
        from sketchfind.indexing.progress import Stopped
        from sketchfind.indexing.watching import Watcher
        from sketchfind.search import needs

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
            run.remove(places.absolute(path))

    def move_root(self, old: AnyPath, new: AnyPath) -> None:
        """Point a root at its new place. Nothing is recomputed."""
        if not places.absolute(new).is_dir():
            raise InputError(f"{new} is not a folder")
        with self._run() as run:
            run.move(places.absolute(old), places.absolute(new))

    def search(
        self,
        sketch: SketchSource | None = None,
        *,
        like: ExampleSource | None = None,
        text: str | None = None,
        filter: str | None = None,
        method: Method | str = "auto",
        weights: WeightsSource | None = None,
        limit: int | None = 20,
        offset: int = 0,
        fold: bool = False,
        per_clip: int = 3,
        search_paths: bool = True,
    ) -> Results:
        """The pictures that best fit a sketch, an example (`like`), words (`text`) and a filter, in any mix.

        `weights` is a grey picture that says how much each part of the sketch counts. `fold` makes one hit of
        identical copies and of RAW+JPEG pairs. A clip gives at most `per_clip` hits (0: any number). Without
        `search_paths`, the filter does not see folder and file names.
        """
        from sketchfind.search.engine import rows_needed

        if (limit is not None and limit < 1) or offset < 0 or per_clip < 0:
            raise InputError("the limit must be at least 1, and offset and per_clip at least 0")
        with self.engine() as engine:
            query = engine.query(sketch, like, text, filter, weights, search_paths=search_paths)
            ranking = engine.rank(
                query, method, keep=rows_needed(limit, offset, fold=fold), per_clip=per_clip
            )
            return ranking.results(limit, offset, fold=fold)

    def explain(self, picture_id: str, sketch: SketchSource, *, method: Method | str = "auto") -> Explanation:
        """Where the sketch fits this picture, and which areas match."""
        with self.engine() as engine:
            return engine.explain(engine.query(sketch), method, picture_id)

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        """One moment of the index, for work that needs whole rankings, such as an evaluation."""
        from sketchfind.search.engine import Engine

        with self._snapshots.open() as (snapshot, connection):
            yield Engine(
                snapshot, connection, self._network, self._cluster.scanner if self._cluster else None
            )

    def warm_up(self, *, all_methods: bool = False) -> None:
        """Load the model and the kernels now, so that the first search does not wait for them."""
        from sketchfind.search.warming import warm_up

        with self.engine() as engine:
            warm_up(engine, rare=all_methods)

    def entries(self, picture_id: str) -> list[lookup.Entry]:
        """A picture in each file that holds it."""
        with self._database.reading() as connection:
            row = lookup.row_of(connection, picture_id)
            return lookup.entries(connection, [row])[row]

    def thumbnail(self, picture_id: str) -> bytes:
        """A JPEG, which is there even while the original is offline."""
        with self._database.reading() as connection:
            return lookup.thumbnail(connection, lookup.row_of(connection, picture_id))

    def complete_tag(self, start: str, limit: int = 10) -> list[tuple[str, int]]:
        """The most used tags that begin so, each with its number of files."""
        with self._database.reading() as connection:
            return lookup.complete_tag(connection, start, limit)

    def info(self) -> Info:
        with self._database.reading() as connection:
            info = self._info
            if info is None or info.revision != get_setting(connection, "commits"):
                info = self._info = summarise(self.path, connection, LEARNED)
            return info

    def __len__(self) -> int:
        """The number of hits there can be: each page, key frame and identical copy counts."""
        if not self._database.exists():
            return 0
        with self._database.reading() as connection:
            return lookup.count_entries(connection)

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        vars(self).pop("_snapshots", None)
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _snapshots(self) -> Snapshots:
        from sketchfind.store.snapshot import Snapshots

        return Snapshots(self._database)

    @cached_property
    def _network(self) -> Network:
        from sketchfind.model.network import Network

        return self._given_network or Network(self._model_folder)

    @contextmanager
    def _run(
        self, progress: Listener | None = None, stop: Event | None = None, *, create: bool = False
    ) -> Iterator[Run]:
        from sketchfind.indexing.crew import Crew
        from sketchfind.indexing.progress import Monitor
        from sketchfind.indexing.run import Run

        with self._database.writing(create=create) as connection:
            yield Run(
                self._database,
                connection,
                Monitor(progress, stop),
                self._cluster.crew if self._cluster else Crew(),
            )

    def _known_roots(self) -> set[Path]:
        if not self._database.exists():
            return set()
        with self._database.reading() as connection:
            return set(folders.excludes_by_root(connection))

    def _checked_roots(self, paths: Iterable[AnyPath]) -> list[Path]:
        """A known root may be offline; anything else must be a folder. One folder keeps its first name."""
        roots = [places.absolute(path) for path in paths]
        known = self._known_roots()
        for root in roots:
            if root not in known and not os.path.isdir(root):  # noqa: PTH112 (it never raises)
                raise InputError(f"there is no folder {root}")
            if root.is_relative_to(self.path):
                raise InputError(f"{root} is the index itself: name another folder for the index")
        if known.issuperset(roots):  # as on every pass of `watch`, which need not look at each root twice
            return roots
        present = {root: places.identity(root) for root in (*known, *roots) if os.path.isdir(root)}  # noqa: PTH112
        names = {identity: root for root, identity in reversed(present.items())}
        return [root if root in known else names[present[root]] for root in roots]
