"""Finds the rings that people draw around what matters. The page's canvas/rings.js shows the same ones."""

from collections.abc import Sequence

import numpy as np

from sketchfind.arrays import Array

MAX_PIECES = 4  # a box may be drawn side by side
_WIDEST_GAP = 0.3  # of the ring's length: three quarters of a circle is a ring, and a U is not


def closed_ring(paths: Sequence[Array], reach: float) -> Array | None:
    """The (n, 2) points of the ring that the last path closes, alone or with those just before it.

    Paths are pieces of one ring if their ends are within `reach` of each other.
    """
    ring = paths[-1]
    for earlier in reversed(paths[-MAX_PIECES:-1]):
        if _is_closed(ring):
            break
        joints = [(first, second) for first in (earlier, earlier[::-1]) for second in (ring, ring[::-1])]
        gaps = [np.hypot(*(first[-1] - second[0])) for first, second in joints]
        if min(gaps) > reach:
            break
        ring = np.concatenate(joints[np.argmin(gaps)])
    return ring if _is_closed(ring) else None


def _is_closed(path: Array) -> bool:
    length = np.hypot(*np.diff(path, axis=0).T).sum()
    return bool(np.hypot(*(path[-1] - path[0])) < _WIDEST_GAP * length)
