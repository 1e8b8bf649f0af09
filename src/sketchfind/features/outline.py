"""Oriented edges on a coarse grid: the feature that needs no model.

A picture's edges come from the structure tensor over Lab, a sketch's from its lines. Both are shared softly
among four orientations, compressed by a square root, and reduced to what stands out from the surroundings
and from the other orientations, so that clutter matches nothing.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature, Inputs
from sketchfind.kernels.compiled import kernel

GRID, ORIENTATIONS = 14, 4
UNIT = 640
"""The length of a stored record, chosen so that its values fit in signed bytes."""

_FINE = 2 * GRID
_SIDE = 5 * _FINE  # pixels at which edges are found
_CHROMA = 2.5  # colour edges count more than Lab has them: people draw them as readily as light ones


class Filter(NamedTuple):
    """Widths are standard deviations, as shares of the frame."""

    blur: float
    other_orientations: float
    surround: float
    surround_width: float


PICTURE_FILTER, SKETCH_FILTER = Filter(0.035, 0.5, 0.94, 0.09), Filter(0.023, 0.6, 0.65, 0.12)


class Segments(NamedTuple):
    """A sketch as short pieces of line, in a frame from 0 to 1."""

    x: Array
    y: Array
    angle: Array
    """Of the normal, in radians."""
    length: Array


def picture_edges(pixels: Array) -> Array:
    """Edge strength, ORIENTATIONS x fine grid x fine grid."""
    small = cv2.resize(pixels, (2 * _SIDE, 2 * _SIDE)) if min(pixels.shape[:2]) < 4 * _SIDE else pixels
    lab = cv2.cvtColor(cv2.resize(small, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2LAB)
    channels = cv2.split(lab)
    cosine, sine = np.sum(
        [
            _tensor(each, 0.6) * gain**2
            for each, gain in zip(channels, (1 / 2.55, _CHROMA, _CHROMA), strict=True)
        ],
        axis=0,
    )
    power, doubled = cv2.cartToPolar(cv2.GaussianBlur(cosine, (7, 7), 1), cv2.GaussianBlur(sine, (7, 7), 1))
    return _share_out(np.sqrt(power), doubled)


def _extract(inputs: Inputs) -> Array:
    edges = inputs.shared(picture_edges)
    strength = edges.sum(axis=0)
    nearby = _blurring(_FINE, 0.1)
    # Against the local and the overall strength, so that faint drawings count like bold photos.
    values = filtered(edges / (nearby @ strength @ nearby.T + 2 * strength.mean() + 1e-3), PICTURE_FILTER)
    return np.asarray(np.rint(values * (UNIT / (np.linalg.norm(values) + 1e-9))).clip(-127, 127))


FEATURE = Feature(
    "outline", "2", "i1", (ORIENTATIONS, GRID, GRID), _extract, (UNIT, _SIDE, _CHROMA, PICTURE_FILTER)
)


def segments(lines: Array, importance: Array | None) -> Segments:
    ink = cv2.resize(lines.view(np.uint8) * np.uint8(255), (200, 200), interpolation=cv2.INTER_AREA)
    y, x = np.divmod(np.flatnonzero(ink), len(ink))
    cosine, sine = (cv2.GaussianBlur(part, (9, 9), 1.6)[y, x] for part in _tensor(ink, 1.0))
    # Squared, for the root to come.
    length = ink[y, x] * (1 if importance is None else importance[2 * y, 2 * x] ** 2)
    return Segments(
        (x + 0.5) / len(ink), (y + 0.5) / len(ink), np.arctan2(sine, cosine) / 2, length.astype(np.float64)
    )


def sketch_maps(pieces: Segments, scales: Array, offsets: Array, margin: int) -> Array:
    """The sketch under each scale and offset (x and y), filtered, with `margin` more cells on every side."""
    edges = np.zeros((len(scales), ORIENTATIONS, _FINE + 4 * margin, _FINE + 4 * margin), np.float32)
    _draw(
        pieces.x, pieces.y, np.cos(pieces.angle), np.sin(pieces.angle), pieces.length, scales, offsets, edges
    )
    return filtered(edges, SKETCH_FILTER)


def filtered(edges: Array, settings: Filter) -> Array:
    """From the fine grid to half its size. The last three axes are orientation, y and x."""
    side = edges.shape[-1]
    blur = _blurring(side, settings.blur)
    surround = _blurring(side, settings.surround_width)
    halve = _halving(side)
    roots = np.sqrt(blur @ edges @ blur.T)
    roots -= settings.other_orientations * roots.mean(axis=-3, keepdims=True)
    wide = halve @ surround
    return np.asarray(halve @ roots @ halve.T - settings.surround * (wide @ roots @ wide.T))


@cache
def _blurring(side: int, width: float) -> Array:
    return cv2.GaussianBlur(
        np.eye(side, dtype=np.float32), (1, 0), 1e-3, sigmaY=width * _FINE, borderType=cv2.BORDER_REFLECT
    )


@cache
def _halving(side: int) -> Array:
    return np.eye(side // 2, dtype=np.float32).repeat(2, axis=1) / 2


def _tensor(channel: Array, blur: float) -> Array:
    """The gradient with its angle doubled and its length squared, so that opposite sides of a line add up."""
    smooth = cv2.GaussianBlur(channel.astype(np.float32), (5, 5), blur)
    dx, dy = cv2.Scharr(smooth, -1, 1, 0, scale=1 / 32), cv2.Scharr(smooth, -1, 0, 1, scale=1 / 32)
    return np.stack([dx * dx - dy * dy, 2 * dx * dy])


@kernel
def _share_out(strength: Array, doubled_angle: Array) -> Array:
    edges = np.zeros((ORIENTATIONS, _FINE, _FINE), np.float32)
    for y in range(_SIDE):
        for x in range(_SIDE):
            _add(edges, y * _FINE // _SIDE, x * _FINE // _SIDE, doubled_angle[y, x], strength[y, x])
    return edges


@kernel
def _draw(
    x: Array, y: Array, across: Array, down: Array, length: Array, scales: Array, offsets: Array, edges: Array
) -> None:
    side = edges.shape[-1]
    margin = (side - _FINE) / 2
    doubled = 2 * np.arctan2(down, across) + 2 * np.pi
    for number in range(len(scales)):
        scale_x, scale_y = scales[number]
        for i in range(len(x)):
            column = int(np.floor((x[i] * scale_x + offsets[number, 0]) * _FINE + margin))
            row = int(np.floor((y[i] * scale_y + offsets[number, 1]) * _FINE + margin))
            if 0 <= row < side and 0 <= column < side:
                # A stretch turns the normal, and lengthens the line.
                normal_x, normal_y = across[i] * scale_y, down[i] * scale_x
                angle = doubled[i] if scale_x == scale_y else 2 * np.arctan2(normal_y, normal_x) + 2 * np.pi
                _add(edges[number], row, column, angle, length[i] * np.sqrt(normal_x**2 + normal_y**2))


@kernel
def _add(edges: Array, row: int, column: int, doubled_angle: float, amount: float) -> None:
    place = doubled_angle * (ORIENTATIONS / (2 * np.pi))
    lower = int(place)
    edges[lower % ORIENTATIONS, row, column] += amount * (lower + 1 - place)
    edges[(lower + 1) % ORIENTATIONS, row, column] += amount * (place - lower)
