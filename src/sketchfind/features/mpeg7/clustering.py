"""The generalised Lloyd algorithm with splitting and merging, as Dominant Colour defines it."""

from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel

MAX_COLOURS = 8
NEAR = 255
"""The squared distance within which two colours count as one."""

_SPLITTING_GAIN, _FINAL_GAIN = 0.02, 0.01
_NO_DISTORTION = 1e-6  # what rounding leaves of zero
_MOMENTS = 7  # the count, three sums and three sums of squares
_BLOCK = 512


class Clusters(NamedTuple):
    centres: Array
    """k x 3, float32."""
    weights: Array
    """The number of points in each."""
    variances: Array
    """k x 3."""


def cluster(points: Array) -> Clusters:
    """Up to MAX_COLOURS clusters of 3 x n float32 points."""
    partition = _Partition(points)
    centres, weights = _merged(*_grown(partition))
    partition.assign(centres)
    centres, weights = partition.means()
    partition.assign(centres)
    return Clusters(centres, weights, partition.errors(centres) / weights[:, None])


class _Partition:
    """Each point's cluster, and each cluster's moments, which change only with the few points that move."""

    def __init__(self, points: Array) -> None:
        self._points = points
        self._labels = np.zeros(-(-points.shape[1] // _BLOCK) * _BLOCK, np.uint8)
        self._moments = np.zeros((MAX_COLOURS, _MOMENTS))
        self._moments[0] = _moments_of(points)

    def assign(self, centres: Array) -> None:
        reassign(self._points, centres, self._labels, self._moments)

    def means(self) -> tuple[Array, Array]:
        """The centres and weights of the clusters that are not empty."""
        moments = self._moments[self._moments[:, 0] > 0]
        return (moments[:, 1:4] / moments[:, :1]).astype(np.float32), moments[:, 0]

    def errors(self, centres: Array) -> Array:
        """Each cluster's squared error on each axis, about the centres last assigned to."""
        moments = self._moments[: len(centres)]
        errors: Array = moments[:, 4:] + centres * (moments[:, :1] * centres - 2 * moments[:, 1:4])
        return np.maximum(errors, 0, out=errors)


def _grown(partition: _Partition) -> tuple[Array, Array]:
    """Refine the centres, splitting the worst cluster whenever that stops paying."""
    previous, expected, limit = None, 1, MAX_COLOURS
    while True:
        centres, weights = partition.means()
        if len(centres) < expected:  # a cluster ran empty, so there are no more colours to find
            limit = expected = len(centres)
        partition.assign(centres)
        errors = partition.errors(centres)
        distortion = errors.sum() / weights.sum()
        if distortion < _NO_DISTORTION:
            return centres, weights
        gain = 0 if previous is None else (previous - distortion) / previous
        previous = distortion
        if gain < _SPLITTING_GAIN and len(centres) < limit:
            worst = errors.sum(axis=1).argmax()
            step = 0.1 * np.sqrt(errors[worst] / weights[worst])
            centres = np.concatenate([centres, [centres[worst] + step]], dtype=np.float32)
            centres[worst] -= step
            partition.assign(centres)
            expected += 1
        elif gain <= _FINAL_GAIN:
            return centres, weights


def _merged(centres: Array, weights: Array) -> tuple[Array, Array]:
    while len(centres) > 1:
        gaps = np.square(centres[:, None] - centres, dtype=np.float64).sum(axis=2)
        np.fill_diagonal(gaps, np.inf)
        kept, gone = divmod(int(gaps.argmin()), len(centres))
        if gaps[kept, gone] > NEAR:
            break
        total = weights[kept] + weights[gone]
        centres[kept] = (weights[kept] * centres[kept] + weights[gone] * centres[gone]) / total
        weights[kept] = total
        centres, weights = np.delete(centres, gone, axis=0), np.delete(weights, gone)
    return centres, weights


@kernel
def _moments_of(points: Array) -> tuple[float, ...]:
    xs = ys = zs = xxs = yys = zzs = 0.0
    for i in range(points.shape[1]):
        x, y, z = np.float64(points[0, i]), np.float64(points[1, i]), np.float64(points[2, i])
        xs, ys, zs, xxs, yys, zzs = xs + x, ys + y, zs + z, xxs + x * x, yys + y * y, zzs + z * z
    return float(points.shape[1]), xs, ys, zs, xxs, yys, zzs


@kernel
def reassign(points: Array, centres: Array, labels: Array, moments: Array) -> None:
    """Move each point, with its part of the moments, to its nearest centre. `labels` has whole blocks."""
    least, nearest = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.int32)
    fresh = np.zeros(_BLOCK, np.uint8)
    movers = np.empty(_BLOCK, np.uint32)
    fresh_words = fresh.view(np.uint64)
    label_words = labels.view(np.uint64)
    flows = np.zeros((MAX_COLOURS, MAX_COLOURS, _MOMENTS))
    for start in range(0, points.shape[1], _BLOCK):
        size = min(_BLOCK, points.shape[1] - start)
        xs, ys, zs = points[0, start:], points[1, start:], points[2, start:]
        least[:] = np.inf
        nearest[:] = 0
        for k in range(len(centres)):
            x, y, z = centres[k, 0], centres[k, 1], centres[k, 2]
            for i in range(size):
                gap = (xs[i] - x) ** 2 + (ys[i] - y) ** 2 + (zs[i] - z) ** 2
                # Labels only grow. An `if` would compile to masked stores, which can be slow.
                nearest[i] = max(nearest[i], np.int32(k if gap < least[i] else 0))
                least[i] = min(least[i], gap)
        for i in range(_BLOCK):
            fresh[i] = nearest[i]

        old = labels[start:]
        old_words = label_words[start // 8 :]
        moved = np.uint64(0)
        for word in range(_BLOCK // 8):
            if fresh_words[word] != old_words[word]:  # most runs of eight labels stay as they are
                for i in range(8):
                    movers[moved] = 8 * word + i
                    moved += np.uint64(fresh[8 * word + i] != old[8 * word + i])
        for i in movers[:moved]:
            x, y, z = np.float64(xs[i]), np.float64(ys[i]), np.float64(zs[i])
            source = old[i]
            target = fresh[i]
            parts = (1.0, x, y, z, x * x, y * y, z * z)
            for moment in range(_MOMENTS):
                flows[source, target, moment] += parts[moment]
            old[i] = target
    for source, target, moment in np.ndindex(flows.shape):
        moments[source, moment] -= flows[source, target, moment]
        moments[target, moment] += flows[source, target, moment]
