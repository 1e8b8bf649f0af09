"""Compares the folders on disk with the catalogue, and queues the files that need reading."""

import os
import pickle
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sketchfind.indexing.progress import Monitor, Report
from sketchfind.indexing.walk import Listing, walk
from sketchfind.media.formats import extra_installed
from sketchfind.media.sidecars import find_sidecars
from sketchfind.store import folders
from sketchfind.store.files import Files
from sketchfind.store.folders import stamp


class Job(NamedTuple):
    """A file that is new, has changed, or has changed sidecars."""

    folder: int
    path: str
    size: int
    stamp: str
    sidecars: list[str]
    sidecar_stamp: str
    sidecars_only: bool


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

    def scan(self, root: Path, index: Path) -> None:
        roots = folders.excludes_by_root(self._connection)
        others = [other for other in roots if other != root]
        nested = tuple(os.path.join(other, "") for other in others if root in other.parents)
        below = folders.folders_below(self._connection, root)
        unseen = {path: folder for path, folder in below.items() if not path.startswith(nested)}
        out_of_reach = []
        identities = set()
        for listing in walk(root, roots[root], [*others, index]):
            if listing.error or self._is_unplugged(listing, unseen.get(listing.path), root):
                out_of_reach.append(listing.path)
                continue
            identities.add(listing.identity)
            label = folders.label_of(listing.path, roots)
            self._compare(listing, label, unseen.pop(listing.path, None))
            self._monitor.step("scanning", self._report.unchanged + self._queue.count)
        for path, folder in sorted(unseen.items()):  # a folder comes before those in it
            if not path.startswith(tuple(out_of_reach)) and folder.identity not in identities:
                out_of_reach += [path] if _awaits_its_disk(Path(path), folder) else []
            if path.startswith(tuple(out_of_reach)):
                folders.mark_offline(self._connection, folder.id)
            else:
                self._report.removed += len(self._files.in_folder(folder.id))
                folders.remove_folder(self._connection, folder.id)
        self._report.offline += map(Path, out_of_reach)

    def _is_unplugged(self, listing: Listing, known: folders.Folder | None, root: Path) -> bool:
        """An empty mount point is another folder than the one that was mounted on it; an emptied one is not."""
        if not listing.bare or known is None:
            return False
        path = Path(listing.path)
        replaced = path == root or path.is_symlink() or listing.identity != known.identity
        return replaced and folders.count_files(self._connection, path) > 0

    def _compare(self, listing: Listing, label: str, before: folders.Folder | None) -> None:
        folder = self._files.put_folder(listing.path, label, listing.identity, listing.mounted, before)
        known = self._files.in_folder(folder)
        sidecars = find_sidecars(listing.path, listing.names)
        for name, status in listing.pictures.items():
            file = known.pop(name, None)
            if status is None:
                continue
            own_sidecars = sidecars.get(name, [])
            sidecar_stamp = "/".join(map(_sidecar_stamp, own_sidecars))
            same = file and file.stamp == stamp(status) and not (file.extra and extra_installed(file.extra))
            if file and same and file.sidecar_stamp == sidecar_stamp:
                self._report.unchanged += not file.problem  # it is counted as skipped
            else:
                path = listing.path + name
                size = status.st_size
                job = Job(folder, path, size, stamp(status), own_sidecars, sidecar_stamp, bool(same))
                self._queue.add(job, status.st_mtime)
        self._files.remove(file.id for file in known.values())
        self._report.removed += len(known)


def _awaits_its_disk(path: Path, folder: folders.Folder) -> bool:
    """A mount point that vanished with its disk, or a link whose target did."""
    return not os.path.exists(path) and (bool(folder.mounted) or os.path.islink(path))


def _sidecar_stamp(path: str) -> str:
    try:
        return stamp(os.stat(path))
    except OSError:
        return ""
