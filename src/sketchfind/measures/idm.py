"""The image distortion model (Keysers, Deselaers, Gollan and Ney, 2007) on binary edge maps.

Each sketch pixel looks, up to `warp` pixels away on each axis, for the picture's patch that best
matches its own. Two patches are as far apart as they have differing pixels, which is their squared
Euclidean distance. Everything beyond a map's border is blank. The distance is the weighted sum.

The scan compares `_LANES` pictures at once, one a byte. That byte is a *strip*: one column of a patch,
as bits. A patch distance is then a sum of bit counts over neighbouring strips.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.intrinsics import aligned_bytes, popcount

MAX_CONTEXT = 3  # a strip must fit in a byte
_LANES = 128  # a whole number of vector registers on any processor
_FIRST_SHARE = 0.6  # of the weight is summed for every map before any is given up
# A second pass cuts the strips again, which pays only for a wide warp over many maps.
_EARLY_FROM_WARP, _EARLY_FROM_MAPS = 4, 20_000


class IdmQuery(NamedTuple):
    sketch: Array
    """Boolean, size x size."""
    weights: Array
    """Bytes, one a pixel. Rows of the sketch without weight cost no time."""
    warp: int
    context: int

    def distances(self, maps: Array, numbers: Array) -> Array:
        """To the bit-packed `maps[numbers]`, in the shape of `numbers`."""
        lanes = np.tile(np.packbits(self.sketch, axis=None, bitorder="little")[:, None], _LANES)
        chosen = numbers.ravel()
        distances = np.empty(numbers.size, np.int32)
        in_slices(
            lambda part: _SCANS[self.context](
                lanes, self.weights, maps, chosen[part], self.warp, distances[part]
            ),
            len(chosen),
            at_least=_LANES,
        )
        return distances.reshape(numbers.shape)

    def least_distances(self, maps: Array, numbers: Array, keep: int | None) -> Array:
        """Each picture's least distance over its maps, whose `numbers` are pictures x β.

        With `keep`, only that many least are sure to be exact; the others may be lower bounds beyond those.
        """
        pays = self.warp >= _EARLY_FROM_WARP and numbers.size >= _EARLY_FROM_MAPS
        if keep is None or 20 * keep > len(numbers) or not pays:
            return np.asarray(self.distances(maps, numbers).min(axis=1))
        # The heaviest rows of the sketch tell the most for their time.
        row_weights = self.weights.sum(axis=1)
        heaviest = np.argsort(row_weights)[::-1]
        count = np.searchsorted(row_weights[heaviest].cumsum(), _FIRST_SHARE * row_weights.sum()) + 1
        first = self.weights * np.isin(np.arange(len(row_weights)), heaviest[:count])[:, None]
        sums = self._replace(weights=first).distances(maps, numbers)
        promising = np.argpartition(sums.min(axis=1), 2 * keep)[: 2 * keep]
        alive = sums <= np.sort(self.distances(maps, numbers[promising]).min(axis=1))[keep - 1]
        sums[alive] += self._replace(weights=self.weights - first).distances(maps, numbers[alive])
        return np.asarray(sums.min(axis=1))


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
        packed = aligned_bytes(maps.shape[1], _LANES)
        totals = np.empty(_LANES, np.int32)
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
                    weight = np.int32(weights[y, x])
                    costs = least[x * _LANES :]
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
            source = packed[bit >> 3]
            mask = np.uint8((y < size) << (bit & 7))
            start = (x + warp + context) * _LANES
            above, strip = strips[y + warp, start:], strips[y + warp + 1, start:]
            for lane in range(_LANES):
                strip[lane] = (above[lane] * 2 + (source[lane] & mask != 0)) & kept


_SCANS = [_scan_for(context) for context in range(MAX_CONTEXT + 1)]
