"""Tells whether one picture is an edit of another, from tiny grey copies of the two."""

import cv2
import numpy as np

from sketchfind.arrays import Array

_SIDE = 64
_USUAL_PIXELS = 64 * 48
_QUALITY = 85
_BLUR = 0.8  # pixels; forgives a slight straightening, and crops that fall between the steps
_SHADING = 3.0  # pixels; what is broader is dropped, since sky over ground is common to unrelated photos
_CROPS = np.geomspace(1, 0.45, 21)  # steps of 4% move an edge by about a pixel
_MIRRORS = (1, 1), (1, -1), (-1, 1), (-1, -1)
_CERTAIN = 0.95  # most edits leave the frame alone, and need no search
_FLAT = 0.3  # grey levels of detail, below which there is only the JPEG's rounding
_FINGERPRINT_SIDE = 16


def likeness_of(thumbnail: bytes) -> bytes:
    """A grey JPEG of a kilobyte or so."""
    grey = _grey(thumbnail)
    small = _scaled(grey, _SIDE / max(grey.shape))
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1])[
        1
    ].tobytes()


def resemblance(first: bytes, second: bytes) -> float:
    """The correlation of two likenesses' detail. Changes of brightness, contrast and colour do not lower it."""
    if first == second:
        return 1.0
    one, other = _grey(first), _grey(second)
    return _correlation(_detail(one), _detail(other)) if one.shape == other.shape else 0.0


def best_resemblance(first: bytes, second: bytes) -> float:
    """The same, for the best way to mirror, turn and crop one of them into the other."""
    best = resemblance(first, second)
    if best > _CERTAIN:
        return best
    for whole, part in (first, second), (second, first):
        detail, grey = _detail(_grey(whole)), _grey(part)
        for upright in grey, grey.T:
            fit = min(np.divide(detail.shape, upright.shape))
            for crop in _CROPS:
                cut = _detail(_scaled(upright, fit * crop))
                best = max(best, *(_correlation(detail, cut[::down, ::across]) for down, across in _MIRRORS))
    return best


def fingerprint(likeness: bytes) -> Array:
    """256 bits, of which near-identical pictures share most."""
    small = cv2.resize(_detail(_grey(likeness)), (_FINGERPRINT_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    return np.packbits(small > _FLAT).view(np.uint64)


def _grey(jpeg: bytes) -> Array:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))


def _scaled(grey: Array, scale: float) -> Array:
    height, width = (max(1, round(side * scale)) for side in grey.shape)
    return cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)


def _detail(grey: Array) -> Array:
    values = grey.astype(np.float32)
    return np.asarray(cv2.GaussianBlur(values, (0, 0), _BLUR) - cv2.GaussianBlur(values, (0, 0), _SHADING))


def _correlation(whole: Array, part: Array) -> float:
    """At the best place for `part`. A small part fits somewhere by chance, so its shortfall from 1 counts more."""
    left, top = cv2.minMaxLoc(cv2.matchTemplate(whole, np.ascontiguousarray(part), cv2.TM_CCOEFF_NORMED))[3]
    one, other = _unruled(whole[top : top + part.shape[0], left : left + part.shape[1]]), _unruled(part)
    spreads = one.std(), other.std()
    if min(spreads) < _FLAT:
        return 0.0
    shortfall = 1 - np.mean(one * other) / np.prod(spreads)
    return float(1 - shortfall * np.sqrt(_USUAL_PIXELS / part.size))


def _unruled(detail: Array) -> Array:
    """Without what whole rows or columns share: pages of one book have the same margins and lines."""
    detail = detail - detail.mean(axis=0)
    return np.asarray(detail - detail.mean(axis=1, keepdims=True))
