"""Passes imported tags on from a picture to its edits, and to no other picture.

An edit has another hash than its original, and a name proves nothing: cameras and people reuse names. So the
pictures themselves are compared.
"""

import sqlite3
from collections.abc import Callable

import numpy as np

from sketchfind.indexing.likeness import best_resemblance, fingerprint, likeness_of, resemblance
from sketchfind.store.versions import Version, Versions

_EDITED = 0.72  # most crops to a third come out above this, and none of 400 pairs of unrelated photos
_SAME = 0.95  # a new size, quality or exposure stays above this
_NEAREST = 3  # by fingerprint, that are compared in full


def follow_edits(connection: sqlite3.Connection) -> None:
    """Call it before unused contents are dropped, since it needs their thumbnails."""
    versions = Versions(connection, likeness_of)
    departed = {each.digest: each for each in versions.departed()}
    strangers = []
    for digest in versions.arrived():
        if earlier := _match(versions, digest, versions.predecessors(digest), best_resemblance, _EDITED):
            versions.inherit(earlier, digest)
            departed.pop(earlier, None)
        else:
            strangers.append(digest)
    if departed:
        _follow_renamed(versions, list(departed.values()), strangers)


def _follow_renamed(versions: Versions, departed: list[Version], strangers: list[bytes]) -> None:
    """Edits that got a new name at once, or that were indexed under a temporary one. Only a close match will do."""
    strangers += [digest for each in departed for digest in versions.successors(each.digest)]
    if not strangers:
        return
    prints = np.stack([fingerprint(each.likeness) for each in departed], axis=1)
    for digest in dict.fromkeys(strangers):
        for picture in versions.pictures(digest)[:1]:
            distances = np.bitwise_count(prints ^ fingerprint(picture.likeness)[:, None]).sum(0, np.int16)
            nearest = [departed[at] for at in np.argsort(distances, kind="stable")[:_NEAREST]]
            if earlier := _match(versions, digest, nearest, resemblance, _SAME):
                versions.inherit(earlier, digest)


def _match(
    versions: Versions,
    digest: bytes,
    candidates: list[Version],
    compare: Callable[[bytes, bytes], float],
    least: float,
) -> bytes | None:
    """The candidate that the content is most likely an edit of, if any."""
    best, found = least, None
    for picture in versions.pictures(digest) if candidates else ():
        for earlier in candidates:
            if picture.likeness == earlier.likeness:  # only the metadata was edited, perhaps the date
                return earlier.digest
            other_shot = picture.taken and earlier.taken and picture.taken != earlier.taken
            if not other_shot and (score := compare(earlier.likeness, picture.likeness)) > best:
                best, found = score, earlier.digest
    return found
