"""Lists the picture files below a root, folder by folder."""

import fnmatch
import os
import re
import stat
import sys
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sketchfind.files.paths import identity
from sketchfind.media.formats import PICTURE_SUFFIXES, VIDEO_SUFFIXES

_SUFFIXES = PICTURE_SUFFIXES | VIDEO_SUFFIXES
# Thumbnails, bins and snapshots that NAS boxes and operating systems keep among the photos.
_JUNK = {"@eadir", "#recycle", "#snapshot", "@recycle", "@recently-snapshot", "$recycle.bin", "__macosx"}
_JUNK |= {"system volume information", "lost+found"}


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
    """None where the file is listed but cannot be examined."""
    bare: bool = True
    """It has no pictures and no folders, excluded or not."""


def is_junk(name: str) -> bool:
    return name.startswith(".") or name.lower() in _JUNK


def walk(root: Path, excludes: Sequence[str], elsewhere: Collection[Path]) -> Iterator[Listing]:
    """Visit each folder once, under its own name rather than a link's where it has both.

    `elsewhere` are the other roots and the index, which are left out.
    """
    top = os.path.join(root, "")  # plain strings: pathlib would double a re-scan's time
    excluded = _matcher(excludes)
    real_root = root.resolve()
    left_out = {path.resolve() for path in elsewhere}
    left_out_identities = {identity(path) for path in left_out if os.path.isdir(path)}
    seen: set[str] = set()
    waiting: deque[tuple[str, int | None]] = deque([(top, None)])
    while waiting:
        path, parent_device = waiting.pop()
        listing = Listing(path)
        try:
            status = os.stat(path)
            listing.identity = identity(path, status)
            listing.mounted = parent_device not in (None, status.st_dev)
            if path != top and (listing.identity in seen or listing.identity in left_out_identities):
                continue
            seen.add(listing.identity)
            with os.scandir(path) as found:
                entries = sorted(found, key=lambda entry: entry.name)
        except OSError as error:
            yield Listing(path, error=error)
            continue
        for entry in entries:
            listing.names.append(name := entry.name)
            if is_junk(name):
                continue
            try:
                is_folder = entry.is_dir()
                if not is_folder and (
                    name[name.rfind(".") :].lower() not in _SUFFIXES or not entry.is_file()
                ):
                    continue
                if _is_hidden_on_windows(entry):
                    continue
                listing.bare = False
                if excluded and (excluded.match(name) or excluded.match(_relative(entry.path, top))):
                    continue
                if not is_folder:
                    listing.pictures[name] = entry.stat()
                elif not entry.is_symlink():
                    waiting.append((entry.path + os.sep, status.st_dev))
                elif _leads_somewhere_new(Path(entry.path).resolve(), real_root, left_out):
                    waiting.appendleft((entry.path + os.sep, None))
            except OSError:
                listing.pictures[name] = None
        yield listing


def _is_hidden_on_windows(entry: os.DirEntry[str]) -> bool:
    return sys.platform == "win32" and bool(entry.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)


def _relative(path: str, top: str) -> str:
    return path[len(top) :].replace(os.sep, "/")


def _matcher(globs: Sequence[str]) -> re.Pattern[str] | None:
    patterns = [fnmatch.translate(glob.removeprefix("./").strip("/")) for glob in globs]
    return re.compile("|".join(patterns), re.IGNORECASE) if patterns else None


def _leads_somewhere_new(target: Path, root: Path, others: Collection[Path]) -> bool:
    """A link up to a parent would pull in everything beside the root; one into a root adds only doubles."""
    inside = target.is_relative_to(root) or any(target.is_relative_to(other) for other in others)
    return not (inside or root.is_relative_to(target))
