"""Edge maps for every β at once: a Canny variant on luminance (section 4.2 of the sketch paper).

The paper gives no rule from β to thresholds. Ours: a ridge of the gradient starts an edge where it
rises by at least `SLOPE_PER_BETA` x β grey levels a pixel, and continues it at half of that.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.ink.sketch import SIDE
from sketchfind.kernels.compiled import kernel

MIN_BETA, MAX_BETA = 2, 50  # the paper's range
BETAS = (2, 5, 8, 10, 12, 15, 20, 25)  # those of its evaluation
SLOPE_PER_BETA = 0.8
SMOOTHING = 2.5  # σ in pixels: fine texture goes, since nobody draws it
EDGE_CONSTANTS = (SIDE, SLOPE_PER_BETA, SMOOTHING)
"""What shapes every edge map. A column made with other values is computed again."""

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the edge map."""
WHOLE: Box = (0, 0, SIDE, SIDE)


class EdgePoints(NamedTuple):
    """Edge pixels, strongest first, so that the map of any β is a leading part of the list."""

    x: Array
    y: Array
    count_at: Array
    """`count_at[β]` pixels are edges at β."""

    @classmethod
    def of_lines(cls, lines: Array) -> "EdgePoints":
        """A sketch's lines, which are the same at every β."""
        y, x = np.divmod(np.flatnonzero(lines), SIDE)
        return cls(x.astype(np.int32), y.astype(np.int32), np.full(MAX_BETA + 1, len(x)))

    def map(self, beta: int) -> Array:
        """The boolean SIDE x SIDE edge map at `beta`."""
        edges = np.zeros((SIDE, SIDE), bool)
        edges[self.y[: self.count_at[beta]], self.x[: self.count_at[beta]]] = True
        return edges


def edge_points(pixels: Array) -> EdgePoints:
    """The edges of an RGB picture squashed to SIDE x SIDE."""
    return EdgePoints(*_follow_ridges(ridges(pixels)))


def ridges(pixels: Array) -> Array:
    """Twice the gradient, in units of β, where it peaks across the edge; 0 elsewhere. Bytes."""
    grey = cv2.resize(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (SIDE, SIDE)).astype(np.float32)
    size = 2 * round(2.5 * SMOOTHING) + 1
    return _suppress_non_maxima(cv2.GaussianBlur(grey, (size, size), SMOOTHING), 1 / SLOPE_PER_BETA)


@kernel
def _suppress_non_maxima(grey: Array, scale: float) -> Array:
    power = np.zeros((SIDE, SIDE), np.float32)
    for y in range(1, SIDE - 1):
        for x in range(1, SIDE - 1):
            dx, dy = grey[y, x + 1] - grey[y, x - 1], grey[y + 1, x] - grey[y - 1, x]
            power[y, x] = dx * dx + dy * dy
    peaks = np.zeros((SIDE, SIDE), np.uint8)
    tan_22 = np.float32(0.41421356)
    for y in range(1, SIDE - 1):
        above, level, below = power[y - 1], power[y], power[y + 1]
        for x in range(1, SIDE - 1):
            # All four directions are tested and one is picked: without branches, this vectorises.
            dx, dy = grey[y, x + 1] - grey[y, x - 1], grey[y + 1, x] - grey[y - 1, x]
            here = level[x]
            across = (here > level[x - 1]) & (here >= level[x + 1])
            down = (here > above[x]) & (here >= below[x])
            falling = (here > above[x - 1]) & (here >= below[x + 1])
            rising = (here > above[x + 1]) & (here >= below[x - 1])
            peak = falling if dx * dy > 0 else rising
            peak = across if abs(dy) < tan_22 * abs(dx) else peak
            peak = down if abs(dx) < tan_22 * abs(dy) else peak
            strength = min(np.sqrt(here) * np.float32(scale), np.float32(2 * MAX_BETA))
            peaks[y, x] = np.int32(strength) * peak
    return peaks


@kernel
def _follow_ridges(peaks: Array) -> tuple[Array, Array, Array]:
    """Hysteresis for all β in one flood, from the highest down: each pixel is visited once."""
    strength = peaks.ravel().copy()
    ridge = np.empty(SIDE * SIDE, np.int32)
    total = 0
    for pixel in range(SIDE * SIDE):
        ridge[total] = pixel
        total += strength[pixel] >= MIN_BETA
    # One stack a β, linked through `below`. A pixel is pushed as a seed, and once by a neighbour.
    top = np.full(MAX_BETA + 1, -1)
    pushed = total
    stacked, below = np.empty(2 * total, np.int32), np.empty(2 * total, np.int32)
    for index in range(total):
        level = strength[ridge[index]] // 2
        stacked[index] = ridge[index]
        below[index] = top[level]
        top[level] = index
    listed = np.zeros(SIDE * SIDE, np.bool_)
    count_at = np.zeros(MAX_BETA + 1, np.int64)
    count = 0
    for beta in range(MAX_BETA, MIN_BETA - 1, -1):
        while top[beta] >= 0:
            pixel, top[beta] = stacked[top[beta]], below[top[beta]]
            if listed[pixel]:
                continue
            listed[pixel], strength[pixel], ridge[count] = True, 0, pixel
            count += 1
            for step in (-SIDE - 1, -SIDE, 1 - SIDE, -1, 1, SIDE - 1, SIDE, SIDE + 1):
                level = min(beta, strength[pixel + step])
                if level >= MIN_BETA:
                    stacked[pushed] = pixel + step
                    below[pushed] = top[level]
                    top[level] = pushed
                    strength[pixel + step] = 0
                    pushed += 1
        count_at[beta] = count
    y = ridge[:count] // np.int32(SIDE)
    return ridge[:count] - y * np.int32(SIDE), y, count_at


def count_in_bins(
    edges: EdgePoints, betas: Sequence[int], bins: Array, count: int, box: Box = WHOLE
) -> Array:
    """Edge pixels in each bin, for each of the ascending `betas`.

    `bins` is an int16 picture of bin numbers under `count`, stretched over `box`. Returns betas x count.
    """
    return _count(edges.x, edges.y, edges.count_at[list(betas)], bins, count, box)


@kernel
def _count(x: Array, y: Array, ends: Array, bins: Array, count: int, box: Box) -> Array:
    left, top, right, bottom = box
    height, width = bins.shape
    along = np.arange(SIDE) + 0.5
    columns = np.floor((along - left) * width / (right - left)).astype(np.int32)
    rows = np.floor((along - top) * height / (bottom - top)).astype(np.int32)
    counts = np.zeros((len(ends), count), np.float32)
    running = np.zeros(count, np.int32)
    start = 0
    for level in range(len(ends) - 1, -1, -1):
        for point in range(start, ends[level]):
            row, column = rows[y[point]], columns[x[point]]
            if 0 <= row < height and 0 <= column < width:
                running[bins[row, column]] += 1
        counts[level] = running
        start = ends[level]
    return counts
