"""Lists the picture files below a root, folder by folder."""

import errno
import os
import stat
import sys
from collections import Counter, deque
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sketchfind.files.excludes import Excludes, is_junk, program_folder
from sketchfind.files.online import is_online_only, stands_for
from sketchfind.files.paths import identity
from sketchfind.indexing.photos_library import best_copies, is_photos_library
from sketchfind.indexing.scope import Scope
from sketchfind.media.formats import PICTURE_SUFFIXES, VIDEO_SUFFIXES

_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES
_WINDOWS_PATH_LIMIT = 258  # with room for the "\*" that lists a folder


@dataclass
class Listing:
    """One folder as it is now."""

    path: str
    """Ends in a separator."""
    identity: str = ""
    mounted: bool = False
    error: OSError | None = None
    names: list[str] = field(default_factory=list)
    """Every name in it, for finding sidecars."""
    pictures: dict[str, os.stat_result | None] = field(default_factory=dict)
    """None where the file is there, but cannot or must not be read now."""
    others: list[str] = field(default_factory=list)
    """The files that are not pictures."""
    left_out: Counter[str] = field(default_factory=Counter)
    """By kind, in the user's words."""


class _Folder(NamedTuple):
    path: str
    parent_device: int | None
    wanted: Collection[str] | None
    """Within a Photos library, the paths of the files to index."""


def is_picture_name(name: str) -> bool:
    return name[name.rfind(".") :].lower() in _SUFFIXES


def is_too_long(path: str, error: OSError) -> bool:
    """Windows calls such a path missing."""
    missing_on_windows = sys.platform == "win32" and isinstance(error, FileNotFoundError)
    return error.errno == errno.ENAMETOOLONG or (missing_on_windows and len(path) >= _WINDOWS_PATH_LIMIT)


def failure_kind(things: str, path: str, error: OSError) -> str:
    return f"{things} past the system's path limit" if is_too_long(path, error) else f"unreadable {things}"


class Walk:
    """Visits each folder once, under its own name rather than a link's where it has both."""

    def __init__(self, root: Path, excludes: Excludes, elsewhere: Collection[Path], scope: Scope) -> None:
        """`elsewhere` are the other roots and the index, which are left out."""
        self._top = os.path.join(root, "")  # plain strings: pathlib would double a re-scan's time
        self._excludes = excludes
        self._scope = scope
        self._real_root = root.resolve()
        self._elsewhere = {path.resolve() for path in elsewhere}
        self._seen = {identity(path) for path in self._elsewhere if os.path.isdir(path)}
        self._waiting: deque[_Folder] = deque([] if excludes.cover() else [_Folder(self._top, None, None)])

    def __iter__(self) -> Iterator[Listing]:
        while self._waiting:
            path, parent_device, wanted = self._waiting.pop()
            try:
                status = os.stat(path)
                is_top = path == self._top
                mounted = os.path.ismount(path) if is_top else parent_device not in (None, status.st_dev)
                listing = Listing(path, identity(path, status), mounted)
                if listing.identity in self._seen and not is_top:
                    continue
                self._seen.add(listing.identity)
                if is_photos_library(path[:-1]):
                    wanted = best_copies(path)
                with os.scandir(path) as found:
                    entries = sorted(found, key=lambda entry: entry.name)
            except OSError as error:
                yield Listing(path, error=error)
                continue
            self._fill(listing, entries, _Folder(path, status.st_dev, wanted))
            yield listing

    def _fill(self, listing: Listing, entries: list[os.DirEntry[str]], folder: _Folder) -> None:
        with_files = self._scope.lists(listing.path)
        way = listing.path[len(self._top) :].replace(os.sep, "/")
        for entry in entries:
            listing.names.append(entry.name)
            name = stands_for(entry.name) or entry.name
            if is_junk(name) or (self._excludes and self._excludes.match(way + name)):
                continue
            try:
                if _is_hidden_on_windows(entry):
                    continue
                if entry.is_dir():
                    self._add_folder(listing, entry, folder)
                elif with_files and entry.is_file():
                    _add_file(listing, entry, name, folder.wanted)
            except OSError as error:
                if is_picture_name(name):
                    listing.pictures[name] = None
                    listing.left_out[failure_kind("files", entry.path, error)] += 1

    def _add_folder(self, listing: Listing, entry: os.DirEntry[str], parent: _Folder) -> None:
        path = entry.path + os.sep
        if kind := program_folder(entry.name):
            listing.left_out[kind] += 1
        elif not self._scope.enters(path):
            return
        elif not entry.is_symlink():
            self._waiting.append(parent._replace(path=path))
        elif self._leads_somewhere_new(Path(entry.path).resolve()):
            self._waiting.appendleft(_Folder(path, None, parent.wanted))

    def _leads_somewhere_new(self, target: Path) -> bool:
        """A link up to a parent would pull in everything beside the root; one into a root adds only doubles."""
        inside = any(target.is_relative_to(other) for other in (self._real_root, *self._elsewhere))
        return not (inside or self._real_root.is_relative_to(target))


def _add_file(listing: Listing, entry: os.DirEntry[str], name: str, wanted: Collection[str] | None) -> None:
    if not is_picture_name(name):
        listing.others += [name] if wanted is None else []
    elif wanted is not None and entry.path not in wanted:
        listing.left_out["extra copies in a Photos library"] += 1
    elif name != entry.name or is_online_only(status := entry.stat()):
        listing.pictures[name] = None
        listing.left_out["online-only files"] += 1
    else:
        listing.pictures[name] = status


def _is_hidden_on_windows(entry: os.DirEntry[str]) -> bool:
    return sys.platform == "win32" and bool(entry.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
