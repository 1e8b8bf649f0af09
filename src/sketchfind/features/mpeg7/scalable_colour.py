"""Scalable Colour: the Haar transform of a 256-bin HSV histogram."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel

COEFFICIENT_COUNTS = (256, 128, 64, 32, 16)
_STRIDES = (1, 16, 64, 2, 32, 128, 4, 8)  # a bin is 64 value + 16 saturation + hue
_SATURATED_SHARE = 818.8  # 40% of the 11-bit range

# What the standard subtracts from each coefficient, and the bits that it gives it, sign included.
# fmt: off
_OFFSETS = np.array([
    217, -71, -27, -54,  -8, -14, -22, -29,  -6, -13, -11, -22,  -9, -14, -19, -22,
      0,  -1,   0,  -2,   1,  -5,   0,   0,   2,  -2,  -2,   0,   3,  -5,  -1,   4,
      0,   0,   0,  -1,   0,   0,  -1,  -2,  -1,  -1,  -1,  -3,  -1,  -2,  -4,  -5,
     -1,   0,  -2,  -2,  -2,  -3,  -3,   0,   0,   0,   0,   2,  -1,   0,   3,   3,
      0,   0,   0,   0,   0,   0,   0,  -1,  -1,  -1,  -2,  -1,  -2,  -2,  -2,  -1,
      0,   0,   0,  -1,   0,   0,  -1,  -1,  -2,  -1,  -2,  -1,  -3,  -3,  -2,   0,
      0,   0,   0,  -1,   0,   0,  -2,  -2,  -2,  -2,  -2,  -1,  -3,  -3,  -1,   0,
      1,   0,   0,  -1,   0,   0,  -1,   0,  -1,  -1,  -1,   0,  -1,   0,   1,  -1,
      0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,
      0,   0,   0,   1,   0,   0,  -1,   1,   0,   0,   0,   0,   0,   0,  -1,   0,
      0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   1,   0,   0,   0,   1,
      0,   0,   0,   1,   0,   0,  -1,   2,   0,   0,   0,   0,   0,   0,  -1,   1,
      0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   0,   1,   0,   0,  -1,   1,
      0,   0,  -1,   1,   0,  -1,  -1,   2,   0,   0,   0,   0,   0,  -1,   0,   1,
      1,   0,  -1,   0,   0,   0,   0,   1,   0,   0,  -1,   0,   0,   0,   0,   1,
      0,   0,   0,   0,   0,  -1,   0,   1,   0,   0,   0,   0,   0,  -1,   0,  -1,
])
_BITS = np.array([
    9, 9, 8, 9, 7, 7, 7, 8, 6, 7, 6, 7, 7, 7, 7, 7, 4, 5, 3, 6, 5, 6, 5, 7, 5, 6, 5, 7, 5, 6, 6, 7,
    3, 3, 3, 5, 3, 3, 5, 5, 5, 4, 5, 5, 5, 5, 5, 5, 5, 3, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 6, 5,
    2, 2, 3, 4, 2, 2, 3, 4, 4, 4, 5, 5, 5, 5, 5, 5, 3, 2, 3, 4, 2, 3, 4, 5, 5, 4, 5, 5, 5, 5, 5, 5,
    3, 3, 3, 4, 3, 3, 5, 5, 5, 4, 5, 5, 5, 5, 5, 5, 4, 3, 4, 4, 3, 4, 4, 4, 4, 3, 4, 4, 5, 5, 5, 5,
    2, 2, 3, 3, 2, 2, 3, 3, 2, 2, 3, 4, 2, 2, 3, 3, 3, 2, 3, 4, 2, 3, 4, 4, 3, 3, 3, 4, 3, 3, 4, 4,
    3, 2, 3, 3, 2, 2, 3, 3, 3, 2, 3, 4, 2, 3, 4, 4, 3, 2, 3, 5, 3, 3, 5, 5, 3, 3, 3, 4, 3, 3, 4, 5,
    3, 2, 3, 3, 2, 3, 4, 4, 3, 2, 3, 4, 3, 3, 5, 5, 3, 2, 3, 5, 3, 4, 5, 5, 3, 3, 3, 4, 3, 3, 4, 4,
    3, 2, 3, 3, 3, 3, 3, 4, 3, 2, 3, 4, 3, 3, 4, 4, 3, 2, 3, 4, 3, 3, 4, 4, 3, 3, 3, 3, 3, 3, 3, 4,
])
# fmt: on


def describe(planes: Array) -> Array:
    """256 signed coefficients, coarse to fine. A shorter descriptor is a leading part."""
    colours = planes.reshape(3, -1)
    shares = np.floor(2047 * _histogram(hsv_bins(colours)) / colours.shape[1] + 0.49999)
    codes = np.minimum(np.floor(15 * (shares / _SATURATED_SHARE) ** 0.4 + 0.5), 15).astype(np.int64)
    limits = 2 ** (_BITS - 1) - 1
    coefficients: Array = np.clip(_haar(codes) - _OFFSETS, -limits, limits)
    return coefficients.astype(np.int16)


def drop_bit_planes(coefficients: Array, dropped: int) -> Array:
    """Coarser coefficients. One that is left with no magnitude bit keeps its sign alone, as 1 or 0."""
    if not dropped:
        return coefficients
    shortened = np.sign(coefficients) * (np.abs(coefficients) >> dropped)
    return np.where(_BITS[: len(coefficients)] - dropped >= 2, shortened, coefficients >= 0)


def _haar(codes: Array) -> Array:
    """The transform, in place, and then in the order of the descriptor."""
    sums = np.arange(256)
    details = []
    for stride in _STRIDES:
        sums = sums[sums & stride == 0]
        low, high = codes[sums], codes[sums + stride]
        codes[sums], codes[sums + stride] = low + high, high - low
        details.append(sums + stride)
    # The 16 coarsest come in bin order, and then each earlier round's differences double the length.
    coarsest = np.sort(np.concatenate([sums, *details[4:]]))
    ordered: Array = codes[np.concatenate([coarsest, *details[3::-1]])]
    return ordered


@kernel
def hsv_bins(colours: Array) -> Array:
    """The bin of each of 3 x n colours.

    Whole numbers this small divide and round down exactly as floats, and float division vectorises.
    """
    real = np.float32
    bins = np.empty(colours.shape[1], np.uint8)
    for i in range(len(bins)):
        red, green, blue = real(colours[0, i]), real(colours[1, i]), real(colours[2, i])
        value = max(red, green, blue)
        diff = value - min(red, green, blue)
        if value == red:
            # Pure red lands in the last hue, not the first, as in the reference.
            sixths = green - blue + (real(6) * diff if green <= blue else real(0))
        elif value == green:
            sixths = real(2) * diff + blue - red
        else:
            sixths = real(4) * diff + red - green
        hue = np.floor(real(255) * sixths / max(real(6 * 16) * diff, real(1)))
        saturation = np.floor(real(255) * diff / max(real(64) * value, real(1)))
        bins[i] = np.int32(real(64) * np.floor(value / real(64)) + real(16) * saturation + hue)
    return bins


@kernel
def _histogram(bins: Array) -> Array:
    counts = np.zeros(256, np.int64)  # np.bincount would first widen every pixel to 8 bytes
    for each in bins:
        counts[each] += 1
    return counts
