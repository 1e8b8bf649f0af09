"""Tells a mount point without its disk from a folder whose pictures were deleted."""

import os
import sqlite3
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from sketchfind.files.excludes import Excludes
from sketchfind.indexing.scope import Scope
from sketchfind.indexing.walk import Listing, Walk
from sketchfind.store import folders


def is_unplugged(
    connection: sqlite3.Connection,
    listing: Listing,
    known: Mapping[str, folders.Folder],
    root: Path,
    warnings: list[str],
) -> bool:
    """A mount point is another folder than the one that was mounted on it, and is seldom quite empty:
    programs that expect the disk leave folders in it, and even a few pictures."""
    before = known.get(listing.path)
    if before is None:
        return False
    is_entrance = listing.path == os.path.join(root, "")
    if listing.identity == before.identity:
        # Some network drives keep their identity while they are away, and show nothing of what they held.
        if listing.pictures or any(listing.path + name + os.sep in known for name in listing.names):
            return False
        return (is_entrance or os.path.islink(listing.path[:-1])) and _has_lost_all(connection, listing)
    if not (is_entrance or before.mounted or os.path.islink(listing.path[:-1])):
        return not listing.pictures and _has_lost_all(connection, listing)

    indexed = folders.count_files(connection, Path(listing.path))
    strays = list(islice(_pictures(listing.path), indexed // 2 + 1))
    if not indexed or len(strays) > indexed // 2:
        return False
    # A disk may come back under another number, and with most of its pictures deleted.
    was_unmounted = before.mounted and not listing.mounted
    if not was_unmounted and any(folders.has_file(connection, *stray) for stray in strays):
        return False
    if strays:
        warnings.append(
            f"{Path(listing.path)} is not the folder that was indexed, so it counts as unplugged and is not read; "
            "if it is to replace that folder, `sketchfind roots remove` it and index it again"
        )
    return True


def _has_lost_all(connection: sqlite3.Connection, listing: Listing) -> bool:
    return not any(_pictures(listing.path)) and folders.count_files(connection, Path(listing.path)) > 0


def _pictures(path: str) -> Iterator[tuple[str, str]]:
    """The folder and name of each picture below `path`, excluded or not."""
    for listing in Walk(Path(path), Excludes(Path(path), {}), (), Scope()):
        yield from ((listing.path, name) for name in listing.pictures)
