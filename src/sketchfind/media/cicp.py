"""Colour that is stated by code points (ITU-T H.273) and not by a profile: wide gamuts, PQ and HLG."""

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from PIL import ImageFilter

if TYPE_CHECKING:
    from sketchfind.arrays import Array

PQ, HLG = 16, 18

_D65 = (0.3127, 0.3290)
_BT709 = ((0.640, 0.330), (0.300, 0.600), (0.150, 0.060), _D65)
_P3 = ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060))
# The x and y of red, green, blue and white. Those of standard-definition television pass for BT.709.
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046), _D65),  # BT.2020
    11: (*_P3, (0.314, 0.351)),  # cinema
    12: (*_P3, _D65),  # Display P3
}
# Viewers show the curves of television (BT.709 and its relatives) as sRGB, and so do we.
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0, 17: 2.6}

_WHITE_NITS = 203  # of white paper in an HDR picture (ITU-R BT.2408)
_HLG_PEAK_NITS, _HLG_GAMMA = 1000, 1.2  # BT.2100's reference display
_KNEE = 0.7  # of white: below it nothing changes, and above it white is left at level 237 of 255
_TABLE_SIDE = 52  # a node at every fifth level


class CodePoints(NamedTuple):
    primaries: int
    transfer: int
    narrow: bool = False
    """Black is 16 and white 235. Only RGB data says so here: a YCbCr decoder has undone it."""

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def is_srgb(self) -> bool:
        return not (
            self.is_hdr or self.narrow or self.primaries in _WIDE_PRIMARIES or self.transfer in _GAMMAS
        )


def code_points_of_profile(profile: bytes) -> CodePoints | None:
    """From an ICC profile's `cicp` tag: its curves cannot express HDR."""
    table = profile[132 : 132 + 12 * int.from_bytes(profile[128:132])]
    for entry in range(0, len(table), 12):
        if table[entry : entry + 4] == b"cicp":
            start = int.from_bytes(table[entry + 4 : entry + 8]) + 8
            return CodePoints(*profile[start : start + 2]) if start + 2 <= len(profile) else None
    return None


@lru_cache(maxsize=8)
def table_to_srgb(colour: CodePoints) -> ImageFilter.Color3DLUT:
    """One fixed mapping, so that a thumbnail, its large view and a clip's frames all look alike."""
    import numpy as np

    levels = np.linspace(0, 255, _TABLE_SIDE)
    levels = ((levels - 16) / 219).clip(0, 1) if colour.narrow else levels / 255
    signal = np.stack(np.meshgrid(levels, levels, levels, indexing="ij")[::-1], axis=-1)  # red runs fastest
    to_xyz = _to_xyz(_WIDE_PRIMARIES.get(colour.primaries, _BT709))
    light = _decoded(colour.transfer)(signal)
    if colour.transfer == HLG:  # it records the scene's light, to which the display adds contrast
        light *= (light @ to_xyz[1])[..., None] ** (_HLG_GAMMA - 1) * _HLG_PEAK_NITS / _WHITE_NITS
    to_srgb = np.linalg.solve(_to_xyz(_BT709), to_xyz)
    light = (light @ to_srgb.T / to_srgb.sum(axis=1)).clip(0)  # white stays white
    light = _tone_mapped(light) if colour.is_hdr else light.clip(0, 1)
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return ImageFilter.Color3DLUT(_TABLE_SIDE, srgb.astype(np.float32))


def _decoded(transfer: int) -> Callable[["Array"], "Array"]:
    """From signal to linear light, in which white is 1 (for HLG, the peak)."""
    import numpy as np

    def pq(signal: "Array") -> "Array":
        root = signal ** (4096 / (2523 * 128))
        ratio = (root - 3424 / 4096).clip(0) / ((2413 - 2392 * root) / 128)
        return np.asarray(ratio ** (16384 / 2610) * 10_000 / _WHITE_NITS)

    def hlg(signal: "Array") -> "Array":
        return np.where(
            signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )

    def srgb(signal: "Array") -> "Array":
        return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)

    if transfer in _GAMMAS:
        return lambda signal: signal ** _GAMMAS[transfer]
    return {PQ: pq, HLG: hlg}.get(transfer, srgb)


def _to_xyz(chromaticities: tuple[tuple[float, float], ...]) -> "Array":
    import numpy as np

    *primaries, white = ((x / y, 1, (1 - x - y) / y) for x, y in chromaticities)
    matrix = np.array(primaries).T
    return np.asarray(matrix * np.linalg.solve(matrix, white))


def _tone_mapped(light: "Array") -> "Array":
    """Reinhard's curve above a knee. It scales the three channels alike, which keeps a bright red red."""
    peak = light.max(axis=-1, keepdims=True).clip(_KNEE)
    excess = (peak - _KNEE) / (1 - _KNEE)
    mapped: Array = light * (_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak
    return mapped
