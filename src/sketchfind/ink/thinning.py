"""Thins strokes to one pixel (Guo and Hall, "Parallel thinning with two-subiteration algorithms", 1989)."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel


def _removable() -> Array:
    """For each of the two sub-iterations and each ring of 8 neighbours, whether the centre may go."""
    n, ne, e, se, s, sw, w, nw = (np.arange(256) >> np.arange(8)[:, None]) & 1
    crossings = ~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)
    pairs = np.minimum((nw | n) + (ne | e) + (se | s) + (sw | w), (n | ne) + (e | se) + (s | sw) + (w | nw))
    simple = (sum(crossings) == 1) & (pairs >= 2) & (pairs <= 3)
    return np.stack([simple & ((s | sw | ~nw) & w == 0), simple & ((n | ne | ~se) & e == 0)])


_REMOVABLE = _removable()


def thin(ink: Array) -> Array:
    """The one-pixel centre lines of a boolean picture, with its ends and connections kept."""
    padded = np.pad(ink, 1).view(np.uint8)
    _peel(padded.ravel(), np.flatnonzero(padded.view(bool)), padded.shape[1], _REMOVABLE)
    return padded[1:-1, 1:-1].astype(bool)


@kernel
def _peel(pixels: Array, inked: Array, width: int, removable: Array) -> None:
    ring = (-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1)
    doomed = np.empty_like(inked)
    left = len(inked)
    side = 0
    idle = 0
    while idle < 2:
        kept = removed = 0
        for index in range(left):
            pixel = inked[index]
            code = 0
            for bit in range(8):
                code |= pixels[pixel + ring[bit]] << bit
            if removable[side, code]:
                doomed[removed] = pixel
                removed += 1
            else:
                inked[kept] = pixel
                kept += 1
        for index in range(removed):
            pixels[doomed[index]] = 0
        left = kept
        side = 1 - side
        idle = 0 if removed else idle + 1
