"""The image distortion model (Keysers, Deselaers, Gollan and Ney, 2007) on binary edge maps.

Each sketch pixel looks, up to `warp` pixels away on each axis, for the picture's patch that best
matches its own. Two patches are as far apart as they have differing pixels, which is their squared
Euclidean distance. Everything beyond a map's border is blank. The distance is the weighted sum.

The scan compares `_LANES` pictures at once, one a byte. That byte is a *strip*: one column of a patch,
as bits. A patch distance is then a sum of bit counts over neighbouring strips.
"""

from collections.abc import Callable

import numpy as np

from sketchfind.arrays import Array
from sketchfind.compiled import kernel
from sketchfind.cores import in_slices
from sketchfind.measures.bits import aligned_bytes, popcount

MAX_WARP, MAX_CONTEXT = 5, 3
_LANES = 128


def idm_distances(
    sketch: Array, weights: Array, maps: Array, rows: Array, *, warp: int, context: int
) -> Array:
    """The distances from a boolean size x size `sketch` to the bit-packed `maps[rows]`.

    `weights` are bytes, one a sketch pixel. Rows of the sketch without weight cost no time.
    """
    packed = np.packbits(sketch, axis=None, bitorder="little")
    distances = np.empty(len(rows), np.int32)

    def scan(part: slice) -> None:
        _SCANS[context](np.tile(packed[:, None], _LANES), weights, maps, rows[part], warp, distances[part])

    in_slices(scan, len(rows), at_least=_LANES)
    return distances


def _scan_for(context: int) -> Callable[..., None]:
    """The scan, with the patch side a constant so that the compiler unrolls the sum over strips."""
    side = 2 * context + 1

    @kernel
    def scan(sketch: Array, weights: Array, maps: Array, rows: Array, warp: int, distances: Array) -> None:
        size = len(weights)
        reach = (size + side - 1) * _LANES
        query = aligned_bytes(size + side, reach)
        _cut_strips(sketch, size, context, 0, query)
        strips = aligned_bytes(size + side + 2 * warp, reach + 2 * warp * _LANES)
        packed, totals = aligned_bytes(maps.shape[1], _LANES), np.empty(_LANES, np.int32)
        differing, least = aligned_bytes(1, reach)[0], aligned_bytes(1, size * _LANES)[0]
        for first in range(0, len(rows), _LANES):
            count = min(_LANES, len(rows) - first)
            for lane in range(count):
                packed[:, lane] = maps[rows[first + lane]]
            _cut_strips(packed, size, context, warp, strips)
            totals[:] = 0
            for y in range(size):
                if not weights[y].any():
                    continue
                least[:] = 255
                ours = query[y + context + 1]
                for dy in range(2 * warp + 1):
                    for dx in range(2 * warp + 1):
                        theirs = strips[y + context + 1 + dy, dx * _LANES :]
                        for i in range(reach):
                            differing[i] = popcount(np.uint8(ours[i] ^ theirs[i]))
                        for i in range(size * _LANES):
                            patch = 0
                            for strip in range(side):
                                patch += differing[i + strip * _LANES]
                            least[i] = min(least[i], np.uint8(patch))
                for x in range(size):
                    weight, costs = np.int32(weights[y, x]), least[x * _LANES :]
                    for lane in range(_LANES):
                        totals[lane] += weight * costs[lane]
            distances[first : first + count] = totals[:count]

    return scan


@kernel
def _cut_strips(packed: Array, size: int, context: int, warp: int, strips: Array) -> None:
    """Fill row `y + warp + 1` of `strips` with the strips that end on map row y. The margins stay blank."""
    kept = np.uint8(2 ** (2 * context + 1) - 1)
    for y in range(size + 2 * context):
        for x in range(size):
            bit = min(y, size - 1) * size + x
            source, mask = packed[bit >> 3], np.uint8((y < size) << (bit & 7))
            start = (x + warp + context) * _LANES
            above, strip = strips[y + warp, start:], strips[y + warp + 1, start:]
            for lane in range(_LANES):
                strip[lane] = (above[lane] * 2 + (source[lane] & mask != 0)) & kept


_SCANS = [_scan_for(context) for context in range(MAX_CONTEXT + 1)]
