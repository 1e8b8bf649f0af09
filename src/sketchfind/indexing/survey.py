"""Compares the folders on disk with the catalogue, and queues the files that need reading."""

import os
import pickle
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from sketchfind.errors import reason_of
from sketchfind.files.excludes import Excludes
from sketchfind.files.online import is_online_only
from sketchfind.files.paths import outermost
from sketchfind.indexing.progress import Monitor, Report
from sketchfind.indexing.scope import Scope
from sketchfind.indexing.stamps import has_same_content, is_current, with_sample
from sketchfind.indexing.unplugged import is_unplugged
from sketchfind.indexing.walk import Listing, Walk, failure_kind, is_too_long
from sketchfind.media.formats import extra_installed
from sketchfind.media.sidecars import find_sidecars
from sketchfind.store import folders
from sketchfind.store.files import Files, KnownFile
from sketchfind.store.folders import stamp

_ORDINARY_SUFFIX = re.compile(r"\.[0-9]?[a-z][a-z0-9]{0,7}")  # not a date or a serial number


class Job(NamedTuple):
    """A file that is new, has changed, or has changed sidecars."""

    folder: int
    path: str
    size: int
    stamp: str
    sidecars: list[str]
    sidecar_stamp: str
    sidecars_only: bool
    earlier_stamp: str = ""

    def sampled(self) -> "Job":
        """The job after a look at a few blocks of the file, which may show that the rest need not be read."""
        if self.sidecars_only:
            return self
        now = with_sample(self.stamp, self.path)
        return self._replace(stamp=now, sidecars_only=has_same_content(self.path, self.earlier_stamp, now))


class Queue:
    """Jobs, newest file first. They wait in a temporary database, so that memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("")
        self._database.execute("CREATE TABLE job (modified REAL, pickled BLOB)")
        self.count = 0

    def add(self, job: Job, modified: float) -> None:
        self._database.execute("INSERT INTO job VALUES (?, ?)", (modified, pickle.dumps(tuple(job))))
        self.count += 1

    def __iter__(self) -> Iterator[Job]:
        for (pickled,) in self._database.execute("SELECT pickled FROM job ORDER BY modified DESC, rowid"):
            yield Job(*pickle.loads(pickled))

    def close(self) -> None:
        self._database.close()


class Survey:
    """Removes what is gone, marks what is offline, and fills `queue`."""

    def __init__(
        self, connection: sqlite3.Connection, files: Files, queue: Queue, report: Report, monitor: Monitor
    ) -> None:
        self._connection = connection
        self._files = files
        self._queue = queue
        self._report = report
        self._monitor = monitor

    def scan(self, root: Path, index: Path, changed: Collection[str] | None = None) -> None:
        """Look at all of `root`, or only at what the `changed` paths touch."""
        roots = folders.excludes_by_root(self._connection)
        others = [other for other in roots if other != root]
        nested = tuple(os.path.join(other, "") for other in others if root in other.parents)
        below = folders.folders_below(self._connection, root)
        known = {path: folder for path, folder in below.items() if not path.startswith(nested)}
        scope = Scope(changed)
        unseen = {path: folder for path, folder in known.items() if scope.enters(path)}
        out_of_reach: list[str] = []
        identities = set()
        is_touched = scope.enters(os.path.join(root, ""))
        for listing in Walk(root, Excludes(root, roots), [*others, index], scope) if is_touched else ():
            if _is_within(listing.path, out_of_reach):
                continue
            if self._is_offline(listing, known, root):
                out_of_reach.append(listing.path)
                continue
            identities.add(listing.identity)
            before = unseen.pop(listing.path, None)
            if scope.lists(listing.path):
                self._compare(listing, folders.label_of(listing.path, roots), before)
            self._monitor.step("scanning", self._report.unchanged + self._queue.count)
        for path, folder in sorted(unseen.items()):  # a folder comes before those in it
            if not _is_within(path, out_of_reach) and folder.identity not in identities:
                out_of_reach += [path] if _awaits_its_disk(Path(path), folder) else []
            if _is_within(path, out_of_reach):
                folders.mark_offline(self._connection, folder.id)
            else:
                self._report.removed += len(self._files.in_folder(folder.id))
                folders.remove_folder(self._connection, folder.id)
        out_of_reach += [path for path, folder in known.items() if folder.offline and not scope.enters(path)]
        self._report.offline += outermost(map(Path, out_of_reach))

    def _is_offline(self, listing: Listing, known: Mapping[str, folders.Folder], root: Path) -> bool:
        path = Path(listing.path)
        if not listing.error:
            return is_unplugged(self._connection, listing, known, root, self._report.warnings)
        if path == root or (
            folders.count_files(self._connection, path) and not is_too_long(listing.path, listing.error)
        ):
            return True
        # Nothing of it is searchable, so it is not offline but left out.
        listing.left_out[failure_kind("folders", listing.path, listing.error)] += 1
        self._report.warnings.append(f"{path} is left out: {reason_of(listing.error)}")
        return False

    def _compare(self, listing: Listing, label: str, before: folders.Folder | None) -> None:
        folder = self._files.put_folder(listing.path, label, listing.identity, listing.mounted, before)
        known = self._files.in_folder(folder)
        sidecars = find_sidecars(listing.path, listing.names)
        for name, status in listing.pictures.items():
            file = known.pop(name, None)
            if status is None:
                continue
            own = sidecars.get(name, ())
            on_disk = _stamps_on_disk(own) if own else {}
            sidecar_stamp = "/".join(on_disk.values())
            stored = file.stamp if file and not _deserves_another_try(file, sidecar_stamp) else ""
            same = is_current(stored, stamp(status))
            # What a sidecar said still holds when it has gone online.
            if file and same and (file.sidecar_stamp == sidecar_stamp or len(on_disk) < len(own)):
                self._report.unchanged += not file.problem  # it is counted as skipped
            else:
                path, now = listing.path + name, stored if same else stamp(status)
                job = Job(folder, path, status.st_size, now, list(on_disk), sidecar_stamp, same, stored)
                self._queue.add(job, status.st_mtime)
        self._files.remove(file.id for file in known.values())
        self._report.removed += len(known)
        read = {path for paths in sidecars.values() for path in paths}
        unread = Counter(_kind_of(name) for name in listing.others if listing.path + name not in read)
        folders.put_left_out(self._connection, folder, listing.left_out + unread)


def _deserves_another_try(file: KnownFile, sidecar_stamp: str) -> bool:
    """Its decoder has been installed, or a sidecar may show that it is no icon."""
    if file.problem == folders.ICON:
        return file.sidecar_stamp != sidecar_stamp
    return bool(file.extra and extra_installed(file.extra))


def _is_within(path: str, tops: list[str]) -> bool:
    return path.startswith(tuple(tops))


def _awaits_its_disk(path: Path, folder: folders.Folder) -> bool:
    """A mount point that vanished with its disk, or a link whose target did."""
    return not os.path.exists(path) and (bool(folder.mounted) or os.path.islink(path))


def _stamps_on_disk(sidecars: Collection[str]) -> dict[str, str]:
    """By path, without those that are only online."""
    stamps = {}
    for path in sidecars:
        try:
            if not is_online_only(status := os.stat(path)):
                stamps[path] = stamp(status)
        except OSError:
            stamps[path] = ""
    return stamps


def _kind_of(name: str) -> str:
    suffix = os.path.splitext(name)[1].lower()
    return f"{suffix} files" if _ORDINARY_SUFFIX.fullmatch(suffix) else "other files"
