"""How well a picture's colours bear out the painted areas of a sketch."""

from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.colour import GRID
from sketchfind.kernels.compiled import summing_kernel
from sketchfind.kernels.cores import in_slices

MAX_COLOURS = 12  # those with the largest areas
_SAMPLED = 6 * GRID
_PLACE_ERROR = 0.09  # of the frame
_DAB = 0.03  # the share of the canvas that counts as one remembered colour
# People are surer of how grey a colour was than of its hue or its lightness. In OpenCV's byte units.
_LIGHTNESS_ERROR, _CHROMA_ERROR, _CHROMA_SHARE, _HUE_RADIANS = 45.0, 5.0, 0.22, 0.4


class Patches(NamedTuple):
    """The paint, one entry a colour."""

    colours: Array
    """Lab bytes, as floats."""
    areas: Array
    """Where each may lie: weights over the grid's cells, which add up to 1."""
    weights: Array


def paint_patches(paint: Array, importance: Array | None) -> Patches:
    """`importance` says which colours count most, and which parts of one colour's area."""
    small = cv2.resize(paint, (_SAMPLED, _SAMPLED), interpolation=cv2.INTER_NEAREST_EXACT)
    lab = cv2.cvtColor(small[..., :3], cv2.COLOR_RGB2LAB).astype(np.float32)
    painted = small[..., 3] > 127
    kinds = np.where(painted, (lab // (48, 20, 20) * (256, 16, 1)).sum(axis=2), -1)
    found, counts = np.unique(kinds[painted], return_counts=True)
    masks = [kinds == kind for kind in found[np.argsort(-counts, kind="stable")[:MAX_COLOURS]]]
    counted = (
        np.ones(painted.shape, np.float32) if importance is None else cv2.resize(importance, painted.shape)
    )
    places = [mask * (counted**2 + 1e-9) for mask in masks]
    blurred = (cv2.GaussianBlur(each, (0, 0), _PLACE_ERROR * _SAMPLED) for each in places)
    areas = np.array(
        [cv2.resize(each, (GRID, GRID), interpolation=cv2.INTER_AREA) for each in blurred], np.float32
    ).reshape(-1, GRID**2)
    dabs = np.array([mask.mean() / _DAB for mask in masks])
    return Patches(
        np.array([lab[mask].mean(axis=0) for mask in masks], np.float32).reshape(-1, 3),
        areas / areas.sum(axis=1, keepdims=True),
        np.minimum(dabs, dabs**0.25) * [np.average(counted, weights=each) for each in places],
    )


def paint_agreement(colours: Array, areas: Array, records: Array, rows: Array) -> Array:
    """How much of each colour's area has about that colour, from 0 to 1.

    `areas` is colours x layouts x cells, and the result colours x rows x layouts.
    """
    agreement = np.empty((len(colours), len(rows), areas.shape[1]), np.float32)
    flat = records.reshape(len(records), -1, GRID**2)
    in_slices(
        lambda part: _agree(colours, areas, flat, rows[part], agreement[:, part]),
        len(rows),
        at_least=2000,
    )
    return agreement


@summing_kernel
def _agree(colours: Array, areas: Array, records: Array, rows: Array, agreement: Array) -> None:
    f = np.float32
    likeness = np.empty(GRID * GRID, np.float32)
    for patch in range(len(colours)):
        lightness, a, b = colours[patch]
        chroma = np.hypot(a - 128, b - 128)
        cos, sin = ((a - 128) / chroma, (b - 128) / chroma) if chroma else (1.0, 0.0)
        along, around = _CHROMA_ERROR + _CHROMA_SHARE * chroma, _CHROMA_ERROR + _HUE_RADIANS * chroma
        along_a = f(cos / along)
        along_b = f(sin / along)
        around_a = f(-sin / around)
        around_b = f(cos / around)
        for index in range(len(rows)):
            record = records[rows[index]]
            for cell in range(GRID * GRID):
                da, db = f(record[1, cell]) - a, f(record[2, cell]) - b
                light = (f(record[0, cell]) - lightness) * f(1 / _LIGHTNESS_ERROR)
                squared = light**2 + (da * along_a + db * along_b) ** 2 + (da * around_a + db * around_b) ** 2
                likeness[cell] = f(1) / (f(1) + squared * f(1 / 6)) ** 4  # a bell with a long tail
            for layout in range(areas.shape[1]):
                total = f(0)
                for cell in range(GRID * GRID):
                    total += areas[patch, layout, cell] * likeness[cell]
                agreement[patch, index, layout] = total
