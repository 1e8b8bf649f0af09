"""Colour that is stated by code points (ITU-T H.273) and not by a profile: wide gamuts, PQ and HLG."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from PIL import Image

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
# Of white: below it nothing changes, and white comes to level 237, which leaves room for highlights.
_KNEE = 0.7
_LIGHT_STEPS = 8192  # finer than sRGB's darkest level
_BAND_PIXELS = 2**15  # stays in the processor's cache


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


def apply_code_points(image: Image.Image, colour: CodePoints) -> Image.Image:
    """To sRGB by one fixed mapping, so that a thumbnail, its large view and a clip's frames all look alike."""
    import numpy as np

    decode, luminance, to_srgb, encode = _conversion(colour)
    pixels = np.array(image.convert("RGB")).reshape(-1, 3)
    for start in range(0, len(pixels), _BAND_PIXELS):
        band = pixels[start : start + _BAND_PIXELS]
        light = decode.take(band.T)
        if colour.transfer == HLG:  # it records the scene's light, to which the display adds contrast
            light *= (luminance @ light) ** (_HLG_GAMMA - 1) * (_HLG_PEAK_NITS / _WHITE_NITS)
        light = to_srgb @ light
        if colour.is_hdr:
            light = _tone_mapped(light)
        band[:] = encode.take((light * _LIGHT_STEPS + 0.5).astype(np.int32), mode="clip").T
    return Image.frombytes("RGB", image.size, pixels.data)


@lru_cache(maxsize=8)
def _conversion(colour: CodePoints) -> tuple["Array", ...]:
    """A table from levels to light, the primaries' luminances, a matrix to sRGB's, and a table back to levels."""
    import numpy as np

    levels = np.arange(256)
    decode = _linear(((levels - 16) / 219).clip(0, 1) if colour.narrow else levels / 255, colour.transfer)
    to_xyz = _to_xyz(_WIDE_PRIMARIES.get(colour.primaries, _BT709))
    to_srgb = np.linalg.solve(_to_xyz(_BT709), to_xyz)
    to_srgb /= to_srgb.sum(axis=1, keepdims=True)  # white stays white
    light = np.linspace(0, 1, _LIGHT_STEPS + 1)
    srgb = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return *(each.astype(np.float32) for each in (decode, to_xyz[1], to_srgb)), (255 * srgb).round().astype(
        np.uint8
    )


def _linear(signal: "Array", transfer: int) -> "Array":
    """From signal to linear light, in which white is 1 (for HLG, the peak)."""
    import numpy as np

    if transfer == PQ:
        root = signal ** (32 / 2523)
        ratio = (root - 107 / 128).clip(0) / ((2413 - 2392 * root) / 128)
        return np.asarray(ratio ** (8192 / 1305) * 10_000 / _WHITE_NITS)
    if transfer == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(signal <= 0.5, signal**2 / 3, bright)
    if transfer in _GAMMAS:
        return signal ** _GAMMAS[transfer]
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _to_xyz(chromaticities: tuple[tuple[float, float], ...]) -> "Array":
    import numpy as np

    *primaries, white = ((x / y, 1, (1 - x - y) / y) for x, y in chromaticities)
    matrix = np.array(primaries).T
    return np.asarray(matrix * np.linalg.solve(matrix, white))


def _tone_mapped(light: "Array") -> "Array":
    """Reinhard's curve above a knee. It scales the three channels alike, which keeps a bright red red."""
    peak = light.max(axis=0).clip(_KNEE)
    excess = (peak - _KNEE) / (1 - _KNEE)
    mapped: Array = light * (_KNEE + (1 - _KNEE) * excess / (1 + excess)) / peak
    return mapped
