"""The MPEG-7 descriptors of a picture at its full size, and the distances between them.

>>> import numpy as np
>>> black, white = np.zeros((80, 80, 3), np.uint8), np.full((80, 80, 3), 255, np.uint8)
>>> distance("csd256", describe(black), describe(white))
2.0
"""

import hashlib
import os
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features.mpeg7 import colour_layout as cl
from sketchfind.features.mpeg7 import colour_structure as cs
from sketchfind.features.mpeg7 import dominant_colour as dc
from sketchfind.features.mpeg7 import edge_histogram as eh
from sketchfind.features.mpeg7 import scalable_colour as sc
from sketchfind.features.mpeg7.planes import to_planes
from sketchfind.measures import mpeg7 as measures
from sketchfind.measures.scanning import Distances
from sketchfind.media.pictures import as_srgb, open_picture

__all__ = [
    "KINDS",
    "colour_layout",
    "colour_structure",
    "describe",
    "distance",
    "dominant_colour",
    "edge_histogram",
    "scalable_colour",
]

Source: TypeAlias = str | os.PathLike[str] | Image.Image | Array


def describe(picture: Source) -> dict[str, Any]:
    """Every descriptor in its usual sizes, ready for JSON. `file` is there only for a path."""
    pixels = _pixels(picture)
    planes = to_planes(pixels)
    coefficients = sc.describe(planes)
    layout = cl.describe(planes, (64, 64, 64))
    y, cb, cr = cl.USUAL_LENGTHS
    return {
        **({"file": os.fspath(picture)} if isinstance(picture, str | os.PathLike) else {}),
        "width": pixels.shape[1],
        "height": pixels.shape[0],
        "mode": "L" if (planes[1:] == planes[0]).all() else "RGB",
        "rgb_sha256": hashlib.sha256(pixels.data).hexdigest(),
        **{f"csd{bins}": cs.describe(planes, bins).tolist() for bins in cs.BIN_COUNTS},
        "scd256": coefficients.tolist(),
        "scd64": coefficients[:64].tolist(),
        "scd256_drop3": sc.drop_bit_planes(coefficients, 3).tolist(),
        "cld_6_3_3": cl.Layout(y=layout["y"][:y], cb=layout["cb"][:cb], cr=layout["cr"][:cr]),
        "cld_64": layout,
        "ehd": eh.describe(planes).tolist(),
        "dcd": dc.describe(planes),
    }


def colour_structure(picture: Source, *, bins: int = 256) -> list[int]:
    """One code, 0-255, for each of 256, 128, 64 or 32 bins."""
    _require("bins", bins, cs.BIN_COUNTS)
    return [int(code) for code in cs.describe(_planes(picture), bins)]


def scalable_colour(picture: Source, *, coefficients: int = 256, dropped_bits: int = 0) -> list[int]:
    """256, 128, 64, 32 or 16 signed coefficients, without their lowest `dropped_bits` bit planes."""
    _require("coefficients", coefficients, sc.COEFFICIENT_COUNTS)
    _require("dropped_bits", dropped_bits, range(9))
    leading = sc.describe(_planes(picture))[:coefficients]
    return [int(value) for value in sc.drop_bit_planes(leading, dropped_bits)]


def colour_layout(picture: Source, *, luminance: int = 6, chrominance: int = 3) -> cl.Layout:
    """The first `luminance` codes of `y`, and the first `chrominance` of `cb` and of `cr`."""
    _require("luminance", luminance, range(1, 65))
    _require("chrominance", chrominance, range(1, 65))
    return cl.describe(_planes(picture), (luminance, chrominance, chrominance))


def edge_histogram(picture: Source) -> list[int]:
    """80 codes, 0-7: five edge types in each of 4 x 4 sub-images."""
    return [int(code) for code in eh.describe(_planes(picture))]


def dominant_colour(picture: Source) -> dc.Palette:
    """`spatial_coherency`, and up to eight `colours`, each with `percentage`, `rgb` and `variance`."""
    return dc.describe(_planes(picture))


def distance(kind: str, a: Mapping[str, Any], b: Mapping[str, Any]) -> float:
    """The distance of one of `KINDS` between two results of `describe`."""
    _require("kind", kind, KINDS)
    key, measure = _MEASURES[kind]
    if key not in a or key not in b:
        raise InputError(f'the distance "{kind}" needs "{key}" in both descriptions')
    return measure(a[key], b[key])


def _pixels(picture: Source) -> Array:
    if isinstance(picture, str | os.PathLike):
        return np.asarray(open_picture(picture).image)
    return np.asarray(as_srgb(picture))


def _planes(picture: Source) -> Array:
    return to_planes(_pixels(picture))


def _require(name: str, value: object, allowed: Collection[object]) -> None:
    if value not in allowed:
        choices = (
            f"{allowed[0]} to {allowed[-1]}" if isinstance(allowed, range) else ", ".join(map(str, allowed))
        )
        raise InputError(f"{name} must be one of {choices}, not {value!r}")


def _scanned(distances: Distances, record: Callable[[Any], Array]) -> Callable[[Any, Any], float]:
    """The distance of two descriptors, by the index's scan over a column of one row."""

    def measure(first: Any, second: Any) -> float:
        query = record(first)
        column = record(second)[None]
        if query.shape != column.shape[1:]:
            raise InputError("the two descriptors differ in length")
        column.flags.writeable = False  # as in an index, so that one compiled kernel serves both
        return float(distances(query, column, np.zeros(1, np.int64))[0])

    return measure


def _layout_distance(first: cl.Layout, second: cl.Layout) -> float:
    lengths = len(first["y"]), len(first["cb"]), len(first["cr"])
    return _scanned(partial(measures.colour_layout_distances, lengths=lengths), cl.record)(first, second)


_structure_distance = _scanned(measures.colour_structure_distances, partial(np.array, dtype=np.uint8))
_scalable_distance = _scanned(measures.scalable_colour_distances, partial(np.array, dtype=np.int16))
_palette_distance = _scanned(measures.dominant_colour_distances, dc.record)

_MEASURES: dict[str, tuple[str, Callable[[Any, Any], float]]] = {
    "csd256": ("csd256", _structure_distance),
    "csd64": ("csd64", _structure_distance),
    "scd256": ("scd256", _scalable_distance),
    "scd64": ("scd64", _scalable_distance),
    "cld_6_3_3": ("cld_6_3_3", _layout_distance),
    "cld_64": ("cld_64", _layout_distance),
    "ehd": ("ehd", _scanned(measures.edge_histogram_distances, lambda codes: eh.record(np.array(codes)))),
    "dcd": ("dcd", _palette_distance),
    "dcd_coherency": ("dcd", lambda a, b: _palette_distance(a, b) * measures.coherency_factor(a, b)),
    "dcd_variance": ("dcd", measures.mixture_distance),
}
KINDS = tuple(_MEASURES)
