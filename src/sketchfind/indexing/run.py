"""One indexing run: survey, read, compute, tidy, and then the slow learned pass."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from sketchfind.errors import ModelUnavailable
from sketchfind.features.feature import Feature
from sketchfind.files.tables import Row
from sketchfind.indexing.executor import Executor
from sketchfind.indexing.filling import Filler
from sketchfind.indexing.progress import Monitor, Report, Stopped
from sketchfind.indexing.reading import Outcome, Reader
from sketchfind.indexing.survey import Queue, Survey
from sketchfind.indexing.tag_tables import import_tags
from sketchfind.model.network import Network
from sketchfind.store import folders, lookup
from sketchfind.store.columns import Columns
from sketchfind.store.database import Database
from sketchfind.store.files import Files, has_content

_QUICK_BATCH, _LEARNED_BATCH = 256, 32  # pictures a core between commits: about two seconds' work


class Run:
    """Holds the writer's lock. Each step commits as it goes, so any of them may be cut short."""

    def __init__(
        self, database: Database, connection: sqlite3.Connection, monitor: Monitor, executor: Executor
    ) -> None:
        self._database = database
        self.connection = connection
        self._monitor = monitor
        self._executor = executor
        self._columns = Columns(database.path, connection)
        self._files = Files(connection, self._columns)
        self._filler = Filler(self._files, self._columns, executor)
        self.report = Report()

    def add_roots(self, paths: Sequence[Path], excludes: Sequence[str] | None) -> None:
        for path in paths:
            folders.add_root(self.connection, path, excludes)
        self._files.commit()

    def scan(
        self, paths: Sequence[Path], excludes: Sequence[str] | None, features: Sequence[Feature]
    ) -> None:
        """Bring these roots, or all of them, in step with the disk, computing the features on the way."""
        self.add_roots(paths or list(folders.excludes_by_root(self.connection)), excludes)
        roots = folders.excludes_by_root(self.connection)
        scanned = [root for root in roots if not paths or any(root.is_relative_to(path) for path in paths)]
        with closing(Queue()) as queue:
            survey = Survey(self.connection, self._files, queue, self.report, self._monitor)
            for root in scanned:
                survey.scan(root, self._database.path)
            self._files.commit()
            self._filler.fill(features, _QUICK_BATCH, partial(self._monitor.step, "computing"))
            if queue.count:
                self._read(queue, features)
        self._files.drop_unused()
        skipped = lookup.skipped(self.connection)
        self.report.skipped = [each for each in skipped if any(root in each.path.parents for root in scanned)]

    def import_tags(self, table: Path, rows: Sequence[Row]) -> None:
        self.report.warnings += import_tags(self.connection, self._files, table, rows)

    def learn(
        self, network: Network, features: Sequence[Feature], give_way: Callable[[], bool] = lambda: False
    ) -> None:
        """The second pass. Without the model it only leaves a warning, and a later run catches up."""

        def step(done: int, total: int) -> None:
            self._monitor.step("learning", done, total)
            if done and give_way():
                raise Stopped

        if not self._filler.missing(features):
            return
        try:
            self._executor.fetch_model(network, partial(self._monitor.step, "downloading"))
            self._filler.fill(features, _LEARNED_BATCH, step)
        except ModelUnavailable as error:
            self.report.warnings.append(
                f"{error}; until the next `index`, new pictures are found by outline alone"
            )
        self._columns.reclaim()

    def remove(self, path: Path) -> None:
        folders.remove_tree(self.connection, path)
        self._files.forget_unused_tags()
        self._files.commit()
        self._files.drop_unused()

    def move(self, old: Path, new: Path) -> None:
        folders.move_tree(self.connection, old, new)
        roots = folders.excludes_by_root(self.connection)
        for path, folder in folders.folders_below(self.connection, new).items():
            label = folders.label_of(path, roots)
            self._files.put_folder(path, label, folder.identity, folder.mounted, folder)
        self._files.commit()

    def _read(self, queue: Queue, features: Sequence[Feature]) -> None:
        done = 0
        self._monitor.step("reading", done, queue.count)
        with closing(Reader(self._database, self._executor)) as reader:
            for batch in reader.batches(queue):
                if batch:
                    for outcome in batch:
                        self._store(outcome)
                    # Committed with their features, so that a picture is never listed but unsearchable.
                    self._filler.fill(features, _QUICK_BATCH)
                    self._files.commit()
                done += len(batch)
                self._monitor.step("reading", done, queue.count)

    def _store(self, outcome: Outcome) -> None:
        record, decoded = outcome
        if record.digest and decoded and not has_content(self.connection, record.digest):
            self.report.added += self._files.add_content(
                record.digest, decoded.metadata, decoded.thumbnails()
            )
        elif not record.problem:
            self.report.updated += 1
        self._files.put(record)
