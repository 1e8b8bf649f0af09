"""One indexing run: mend, survey, read, compute and tidy. `SecondPass` does the slow work after that."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from sketchfind.errors import InputError, MissingExtra
from sketchfind.indexing.decoder import Decoded
from sketchfind.indexing.edits import follow_edits
from sketchfind.indexing.executor import Executor
from sketchfind.indexing.filling import FIRST_BATCH, Filler
from sketchfind.indexing.importing import import_table
from sketchfind.indexing.needs import Needs
from sketchfind.indexing.progress import Monitor, Report, Stopped
from sketchfind.indexing.reading import Outcome, Reader
from sketchfind.indexing.second_pass import SecondPass
from sketchfind.indexing.survey import Queue, Survey
from sketchfind.indexing.tag_tables import TagTable
from sketchfind.indexing.workload import Stage, Workload
from sketchfind.store import contents, damage, folders, imported, lookup, outdated, parts, versions
from sketchfind.store.columns import Columns
from sketchfind.store.database import Database, empty_log
from sketchfind.store.files import Files
from sketchfind.store.notes import list_notes
from sketchfind.store.roots import add_root, move_tree, remove_tree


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
        self._filler = Filler(connection, self._files, self._columns, executor)
        self.report = Report()
        self._unread = self._outdated = self._unparted = 0
        self._waiting: Counter[Stage] = Counter()
        self._give_way: Callable[[], bool] = lambda: False
        self.plan(Needs(), monitor.workload)
        if lost := damage.drop_damage(database.path, connection, self._columns):
            self.report.warnings.append(
                f"the index was damaged; these columns are made again: {', '.join(lost)}"
            )

    def plan(self, needs: Needs, workload: Workload) -> None:
        """Say what `scan` and `analyse` are to compute, and which job they are part of."""
        self._needs = needs
        self._monitor.workload = workload
        self._second = SecondPass(needs, self._filler, self._executor, self._monitor, self.report, self._step)

    def add_roots(self, paths: Sequence[Path], excludes: Sequence[str] | None) -> None:
        for path in paths:
            add_root(self.connection, path, excludes)
        self._files.commit()
        if excludes:
            self._tidy()

    def set_detail(self, roots: Sequence[Path], *, wanted: bool) -> None:
        """For these roots, or all. The next `scan` and `analyse` drop or cut the parts."""
        for root in roots or list(folders.excludes_by_root(self.connection)):
            parts.set_detail(self.connection, root, wanted=wanted)
        for above in () if wanted else parts.detail_roots(self.connection):
            if any(above in root.parents for root in roots):
                raise InputError(f"the detail of {above} holds for every folder in it: turn it off there")
        self._files.commit()

    def scan(
        self,
        paths: Sequence[Path] = (),
        excludes: Sequence[str] | None = None,
        changed: Collection[str] | None = None,
    ) -> None:
        """Bring these roots, or all of them, in step with the disk: all through, or at the `changed` paths."""
        for path in paths or list(folders.excludes_by_root(self.connection)):
            self.report.removed += add_root(self.connection, path, excludes)
        outdated.mark_outdated(self.connection)
        self._files.commit()
        roots = folders.excludes_by_root(self.connection)
        scanned = [root for root in roots if not paths or any(root.is_relative_to(path) for path in paths)]
        with closing(Queue()) as queue:
            survey = Survey(self.connection, self._files, queue, self.report, self._monitor)
            for root in scanned:
                survey.scan(root, self._database.path, changed)
            self._files.commit()
            self._unread = queue.count
            self._outdated, self._unparted = outdated.count_due(self.connection, retry=self._needs.retry)
            self._filler.fill(self._needs.first, FIRST_BATCH, partial(self._step, "computing"))
            if queue.count:
                self._read(queue)
        self._tidy()
        skipped = lookup.skipped(self.connection)
        self.report.skipped = [each for each in skipped if any(root in each.path.parents for root in scanned)]
        self.report.left_out = folders.count_left_out(self.connection, scanned)
        self.report.damaged = list_notes(self.connection)

    def import_tags(self, table: TagTable) -> None:
        follow_edits(self.connection)  # of a scan that was cut short
        self.report.warnings += import_table(self.connection, table)
        self._files.commit()

    def analyse(self, give_way: Callable[[], bool] = lambda: False) -> None:
        """The slow work, most useful first. It may take hours, so it raises `Stopped` once `give_way` says so."""
        if self._needs.retry:
            self._retry()
        self._give_way = give_way
        self._second.run(between=self._read_again)
        if (job := self._monitor.workload).done < job.total:  # what could not be done is no longer waiting
            self._monitor.work("analysing", {})
        self._tidy()
        self.report.damaged = list_notes(self.connection)

    def remove(self, path: Path) -> None:
        remove_tree(self.connection, path)
        parts.set_detail(self.connection, path, wanted=False)
        self._files.commit()
        self._tidy()

    def move(self, old: Path, new: Path) -> None:
        move_tree(self.connection, old, new)
        parts.move_detail(self.connection, old, new)
        imported.move_paths(self.connection, old, new)
        roots = folders.excludes_by_root(self.connection)
        for path, folder in folders.folders_below(self.connection, new).items():
            label = folders.label_of(path, roots)
            self._files.put_folder(path, label, folder.identity, folder.mounted, folder)
        self._files.commit()

    def _step(self, stage: Stage) -> None:
        computing = self._filler.missing(self._needs.first)
        first: dict[Stage, int] = {
            "reading": self._unread + self._unparted,
            "updating": self._outdated,
            "computing": computing,
        }
        before, self._waiting = (
            self._waiting,
            Counter(first) | Counter(self._second.waiting(self._unread + self._unparted)),
        )
        self._monitor.work(stage, self._waiting)
        # Only just after some work was kept, or a long clip in a folder that never rests would never be done.
        if before[stage] > self._waiting[stage] and self._waiting and self._give_way():
            raise Stopped

    def _retry(self) -> None:
        damage.reread_lost_thumbnails(self.connection)
        self._files.commit()
        self._outdated, self._unparted = outdated.count_due(self.connection, retry=True)
        for feature in self._needs.first:
            self._filler.retry(feature, partial(self._step, "computing"))

    def _read(self, queue: Queue) -> None:
        self._step("reading")
        with closing(Reader(self._database, self._executor)) as reader:
            for batch in reader.batches(queue):
                for outcome in batch:
                    self._store(outcome)
                self._unread -= len(batch)
                self._commit_batch("reading")

    def _store(self, outcome: Outcome) -> None:
        record, decoded, unchanged = outcome
        if record.digest and decoded and not contents.has_content(self.connection, record.digest):
            self.report.added += contents.add_content(
                self.connection, record.digest, decoded.metadata, decoded.thumbnails()
            )
        elif unchanged:
            self.report.unchanged += 1
        elif not record.problem:
            self.report.updated += 1
        self._files.put(record)

    def _read_again(self) -> None:
        """For a better reader, and then for parts, which must be cut from pictures that are up to date."""
        if not (self._outdated or self._unparted):
            return
        with closing(Reader(self._database, self._executor)) as reader:
            if self._outdated:
                self._step("updating")
            for batch in reader.again(outdated.list_outdated(self.connection)):
                self._outdated -= self._renew(batch)
                self._commit_batch("updating")
            if unparted := outdated.list_unparted(self.connection):
                self._unparted = len(unparted)
                self._step("reading")
            for batch in reader.again(unparted):
                self._unparted -= self._renew(batch)
                self._commit_batch("reading")
        outdated.postpone_the_rest(self.connection)

    def _renew(self, batch: list[tuple[outdated.Outdated, Decoded | Exception]]) -> int:
        """A content that can no longer be decoded stays as it is. One that is out of reach is tried again."""
        for content, result in batch:
            if isinstance(result, OSError | MissingExtra):
                continue
            decoded = result if isinstance(result, Decoded) else None
            if content.what == outdated.PARTS:
                contents.replace_parts(
                    self.connection, content.digest, decoded.thumbnails() if decoded else ()
                )
                if not decoded:
                    self.report.warnings.append(f"{content.path} is indexed without its parts: {result}")
                continue
            if decoded:
                if content.what == outdated.PIXELS:
                    contents.renew_pictures(self.connection, content.digest, decoded.thumbnails)
                contents.renew_metadata(self.connection, content.digest, decoded.metadata)
            outdated.mark_current(self.connection, content)
        return len(batch)

    def _commit_batch(self, stage: Stage) -> None:
        # Together with their features, so that a picture is never listed but unsearchable.
        self._filler.fill(self._needs.first, FIRST_BATCH)
        self._files.commit()
        self._step(stage)

    def _tidy(self) -> None:
        follow_edits(self.connection)
        contents.drop_unused(self.connection)
        parts.drop_unwanted_parts(self.connection)
        versions.settle(self.connection)
        self._files.commit()
        self._columns.reclaim()
        empty_log(self.connection)
