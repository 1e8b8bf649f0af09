"""The variant of CIE L*u*v* in which Dominant Colour works, with its own gamma and white point."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.kernels.compiled import kernel

_WHITE_U, _WHITE_V = 3.928 / 19.531, 9 / 19.531
_LINEAR = np.array([0.0008715 * c if c <= 20 else ((c + 25.245) / 280.245) ** 2.22 for c in range(256)])
_BLOCK = 512


@kernel
def to_luv(colours: Array) -> Array:
    """3 x n RGB bytes as 3 x n float32."""
    count = colours.shape[1]
    luv = np.empty((3, count), np.float32)
    linear = np.empty((3, _BLOCK))  # look-ups apart from the arithmetic, which then vectorises
    for start in range(0, count, _BLOCK):
        size = min(_BLOCK, count - start)
        for channel in range(3):
            stored = colours[channel, start:]
            for i in range(size):
                linear[channel, i] = _LINEAR[stored[i]]
        lightness, u, v = luv[0, start:], luv[1, start:], luv[2, start:]
        for i in range(size):
            red, green, blue = linear[0, i], linear[1, i], linear[2, i]
            x = 0.412453 * red + 0.357580 * green + 0.180423 * blue
            y = 0.212671 * red + 0.715160 * green + 0.072169 * blue
            z = 0.019334 * red + 0.119193 * green + 0.950227 * blue
            light = np.float32(116 * _cube_root(y) - 16 if y > 0.008856 else 903.3 * y)
            total = max(x + 15 * y + 3 * z, 1e-30)  # black has no chromaticity
            lightness[i] = light
            u[i] = 13.0 * light * (4 * x / total - _WHITE_U)
            v[i] = 13.0 * light * (9 * y / total - _WHITE_V)
    return luv


@kernel
def _cube_root(y: float) -> float:
    """To 14 digits for 0.008 <= y <= 1, by Halley's method. The library's root would not vectorise."""
    fourth_root = np.sqrt(np.sqrt(np.float32(y)))
    root = np.float64(fourth_root * (0.55 + 0.465 * fourth_root))
    for _ in range(2):
        cube = root * root * root
        root *= (cube + 2 * y) / (2 * cube + y)
    return root


def to_rgb(lightness: float, u: float, v: float) -> list[int]:
    if lightness <= 0:
        return [0, 0, 0]
    y = lightness / 903.3 if lightness < 8 else ((lightness + 16) / 116) ** 3
    u, v = u / (13 * lightness) + _WHITE_U, v / (13 * lightness) + _WHITE_V
    x, z = 9 * u * y / (4 * v), (12 - 3 * u - 20 * v) * y / (4 * v)
    linear = (
        3.240479 * x - 1.537150 * y - 0.498536 * z,
        -0.969256 * x + 1.875992 * y + 0.041556 * z,
        0.055648 * x - 0.204043 * y + 1.057311 * z,
    )
    encoded = (4.5 * value if value <= 0.018 else 1.099 * value**0.45 - 0.099 for value in linear)
    return [int(255 * min(max(value, 0), 1) + 0.5) for value in encoded]
