"""Passes imported tags on from a picture to its edits, and to no other picture.

An edit has another hash than its original, and a name proves nothing: cameras and people reuse names. So the
pictures themselves are compared.
"""

import sqlite3
from collections.abc import Callable
from operator import itemgetter

import numpy as np

from sketchfind.indexing.likeness import best_resemblance, fingerprint, likeness_of, resemblance
from sketchfind.store.versions import Version, Versions

# The least resemblance. Most crops to a third of the area score above 0.8, and unrelated photos, or other pages of
# one book, below 0.65.
_IN_PLACE = 0.68
_ELSEWHERE = 0.85  # stricter, since no name speaks for it, and more pairs are tried
_MOST_PAIRS = 200  # to search for crops and turns, which takes some seconds
_NEAREST = 3  # beyond that, so many by fingerprint are compared as they are


def follow_edits(connection: sqlite3.Connection) -> None:
    """Call it before unused contents are dropped, since it needs their thumbnails."""
    versions = Versions(connection, likeness_of)
    if not versions.any_vacated():
        return
    departed = {each.digest: each for each in versions.departed()}
    strangers = []
    for digest in versions.arrived():
        if earlier := _inherit(versions, digest, versions.predecessors(digest), best_resemblance, _IN_PLACE):
            departed.pop(earlier, None)
        else:
            strangers.append(digest)
    strangers += [each for digest in departed for each in versions.successors(digest)]
    if strangers:
        _follow_renamed(versions, list(dict.fromkeys(strangers)), list(departed.values()))


def _follow_renamed(versions: Versions, strangers: list[bytes], departed: list[Version]) -> None:
    """Edits that got a new name too, or that were indexed under a temporary one first."""
    most = _MOST_PAIRS // len(strangers)
    absent = versions.absent(limit=most + 1)
    candidates = absent if len(absent) <= most else departed
    if len(candidates) <= most:
        for digest in strangers:
            _inherit(versions, digest, candidates, best_resemblance, _ELSEWHERE)
        return
    prints = np.stack([fingerprint(each.likeness) for each in candidates], axis=1)
    for digest in strangers:
        for picture in versions.pictures(digest)[:1]:
            distances = np.bitwise_count(prints ^ fingerprint(picture.likeness)[:, None]).sum(0, np.int16)
            nearest = [candidates[at] for at in np.argsort(distances, kind="stable")[:_NEAREST]]
            _inherit(versions, digest, nearest, resemblance, _ELSEWHERE)


def _inherit(
    versions: Versions,
    digest: bytes,
    candidates: list[Version],
    compare: Callable[[bytes, bytes], float],
    least: float,
) -> bytes | None:
    """Give the content the tags of the candidate that it is an edit of, if any, and return that one's hash."""

    def score(earlier: Version, picture: Version) -> float:
        if picture.likeness == earlier.likeness:  # only the metadata was edited, perhaps the date
            return 1.0
        is_another_shot = picture.taken and earlier.taken and picture.taken != earlier.taken
        return 0.0 if is_another_shot else compare(earlier.likeness, picture.likeness)

    pictures = versions.pictures(digest) if candidates else []
    scores = [(score(each, picture), each.digest) for each in candidates for picture in pictures]
    best, earlier = max(scores, key=itemgetter(0), default=(0.0, b""))
    if best < least:
        return None
    versions.inherit(earlier, digest)
    return earlier
