"""Colour Structure: for each HMMD colour cell, the share of 8 x 8 windows that hold it."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.intrinsics import popcount

# By the number of bins: (first bin, hue levels, Sum levels) of each zone of Diff, the most saturated first.
_ZONES = {
    256: ((0, 16, 4), (64, 16, 4), (128, 16, 4), (192, 4, 8), (224, 1, 32)),
    128: ((0, 8, 4), (32, 8, 4), (64, 8, 4), (96, 4, 4), (112, 1, 16)),
    64: ((0, 8, 1), (8, 8, 2), (24, 4, 4), (40, 4, 4), (56, 1, 8)),
    32: ((0, 4, 1), (4, 4, 1), (8, 4, 4), (8, 4, 4), (24, 1, 8)),
}
BIN_COUNTS = tuple(_ZONES)
_FINEST_ZONES = _ZONES[256]
_LEAST_DIFFS = (110, 60, 20, 6, 0)

_AMPLITUDE_BOUNDS = np.array([0, 1e-12, 0.037, 0.08, 0.195, 0.32, 1])
_AMPLITUDE_LEVELS = np.array([1, 25, 20, 35, 35, 140])

_WINDOW = 8
_STRIP = 64 - _WINDOW + 1  # window positions whose pixels fit the bits of one word


def describe(planes: Array, bins: int = 256) -> Array:
    """One code, 0-255, a bin."""
    cells = _sampled_cells(planes)
    windows = (cells.shape[0] - _WINDOW + 1) * (cells.shape[1] - _WINDOW + 1)
    counts: Array = count_windows(cells)
    if bins != 256:
        counts = np.minimum(np.bincount(_merged_bins(bins), counts), windows)
    return _amplitude_codes(counts / windows)


def _sampled_cells(planes: Array) -> Array:
    _, height, width = planes.shape
    step = 1 << max(0, ((height * width).bit_length() - 16) // 2)
    sample = planes[:, ::step, ::step][:, : max(1, height // step), : max(1, width // step)]
    cells: Array = hmmd_cells(sample.copy().reshape(3, -1)).reshape(sample.shape[1:])
    # Repeating the border of a thin picture is the same as cutting the window down to it.
    return np.pad(cells, [(0, max(0, _WINDOW - side)) for side in cells.shape], "edge")


def _merged_bins(bins: int) -> list[int]:
    return [
        first + hue * hues // all_hues * sums + level * sums // all_sums
        for (_, all_hues, all_sums), (first, hues, sums) in zip(_FINEST_ZONES, _ZONES[bins], strict=True)
        for hue in range(all_hues)
        for level in range(all_sums)
    ]


def _amplitude_codes(shares: Array) -> Array:
    row = np.searchsorted(_AMPLITUDE_BOUNDS[:-1], shares, "right") - 1
    first_codes = np.cumsum(_AMPLITUDE_LEVELS) - _AMPLITUDE_LEVELS
    slopes = _AMPLITUDE_LEVELS / np.diff(_AMPLITUDE_BOUNDS)
    codes: Array = first_codes[row] + (shares - _AMPLITUDE_BOUNDS[row]) * slopes[row]
    return codes.clip(0, 255).astype(np.uint8)


@kernel
def hmmd_cells(colours: Array) -> Array:
    """The cell of each of 3 x n colours.

    Whole numbers this small divide and round down exactly as floats, and float division vectorises.
    """
    real = np.float32
    cells = np.empty(colours.shape[1], np.uint8)
    for i in range(len(cells)):
        red, green, blue = real(colours[0, i]), real(colours[1, i]), real(colours[2, i])
        most = max(red, green, blue)
        least = min(red, green, blue)
        diff = most - least
        if most == red:
            sixths = green - blue + (real(6) * diff if green < blue else real(0))
        elif most == green:
            sixths = real(2) * diff + blue - red
        else:
            sixths = real(4) * diff + red - green
        degrees = np.floor((real(120) * sixths + diff) / max(real(2) * diff, real(1)))
        degrees = degrees if degrees < real(360) else real(0)

        low = first = hues = sums = real(0)
        for zone in range(len(_LEAST_DIFFS) - 1, -1, -1):
            if diff >= real(_LEAST_DIFFS[zone]):
                low, first = real(_LEAST_DIFFS[zone]), real(_FINEST_ZONES[zone][0])
                hues, sums = real(_FINEST_ZONES[zone][1]), real(_FINEST_ZONES[zone][2])
        middle = np.floor((most + least + real(1)) / real(2))
        level = np.floor((real(2) * middle - low) * sums / (real(2) * (real(255) - low)))
        cells[i] = np.int32(first + np.floor(degrees * hues / real(360)) * sums + min(level, sums - real(1)))
    return cells


@kernel
def count_windows(cells: Array) -> Array:
    """For each cell, how many windows hold it. A word has one bit for each column of a vertical strip."""
    height, width = cells.shape
    counts = np.zeros(256, np.int64)
    recent_rows = np.zeros((_WINDOW, 256), np.uint64)
    for left in range(0, width - _WINDOW + 1, _STRIP):
        columns = min(64, width - left)
        whole_windows = np.uint64((1 << (columns - _WINDOW + 1)) - 1)
        for y in range(height):
            seen, row = recent_rows[y % _WINDOW], cells[y, left:]
            seen[:] = 0
            for x in range(columns):
                seen[row[x]] |= np.uint64(1 << x)
            if y < _WINDOW - 1:
                continue
            for cell in range(256):
                held = np.uint64(0)
                for line in range(_WINDOW):
                    held |= recent_rows[line, cell]
                held |= held >> np.uint64(1)
                held |= held >> np.uint64(2)
                held |= held >> np.uint64(4)
                counts[cell] += popcount(np.int64(held & whole_windows))
    return counts
