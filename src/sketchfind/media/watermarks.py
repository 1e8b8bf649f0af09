"""Brings out the faint lines of a watermark in a picture of paper against the light.

The paper is thinner along the wire, so the lines are lighter than it, and ink is darker. In a negative or a
radiograph it is the other way round, and nothing in a picture tells reliably which it is: look at both.
Lengths are in pixels of a sheet about `WORKING_SIDE` long.
"""

from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.regions import Rectangle, distinct, grown, labelled

WORKING_SIDE = 1400  # a folio sheet then has 4 pixels a millimetre, and a wire is 2 to 4 wide

_BACKGROUND = 21  # wider than any line, and narrower than the paper's cloudiness
_LONGEST_LAID_PERIOD = 14
_ACROSS, _ALONG, _DIRECTIONS = 2.0, 8.0, 12  # of the line filter: longer would lose tight curves
# In deviations of the filter's answer to plain paper: a line is faint throughout, clear somewhere, and black
# from full. These and the filter's size gave the best likeness to the drawing in simulated sheets.
_FAINT, _CLEAR, _FULL = 2.0, 5.0, 4.5
_SHORTEST_LINE = 40
_INK = 3  # deviations below the paper
_WINDOWS = (0.2, 0.35, 0.55)  # sizes of mark to look for, as shares of the sheet's longer side


def relief(grey: Array) -> Array:
    """The paper less its cloudiness and laid lines, in deviations of its grain, where it is light."""
    detail = _standardised(grey.astype(np.float32) - cv2.medianBlur(grey, _BACKGROUND))
    # Ink must not count, or the gaps between its strokes would pass for lines.
    smooth = _standardised(cv2.GaussianBlur(detail, (0, 0), 1))
    detail[grown((smooth < -_INK).astype(np.uint8), 3) > 0] = 0
    return _standardised(_without_laid_lines(detail.clip(-4, 4)))


def lines(paper: Array) -> Array:
    """From a `relief`: 1 on a clear line, and 0 on plain paper."""
    answers = [_standardised(cv2.filter2D(paper, -1, kernel)) for kernel in _line_filters()]
    best, worst = np.max(answers, axis=0), np.min(answers, axis=0)
    strength = best - worst.clip(0)  # a blot answers in every direction
    labels, (_, _, widths, heights, _) = labelled((strength > _FAINT).astype(np.uint8))
    clear = min(_CLEAR, np.percentile(strength, 99.9))  # the faintest sheet still shows its best
    keep = np.bincount(labels[strength > clear], minlength=len(widths)) > 0
    keep &= np.hypot(widths, heights) >= _SHORTEST_LINE
    keep[0] = False
    return np.asarray(keep[labels] * ((strength - _FAINT) / (_FULL - _FAINT)).clip(0, 1) ** 0.5, np.float32)


def marks(found: Array) -> list[Rectangle]:
    """Where `lines` crowd together, not counting chain lines and folds. The likeliest first."""
    straight = np.maximum(*(cv2.blur(found, shape) for shape in ((1, 151), (151, 1))))
    curved = found * (grown(straight, 5) < 0.3)
    return distinct(rectangle for _, rectangle in sorted(_crowds(curved), reverse=True))


def _crowds(curved: Array) -> Iterator[tuple[float, Rectangle]]:
    for share in _WINDOWS:
        side = int(share * max(curved.shape))
        excess = curved - curved.mean()
        for _ in range(2):  # a mark, and its countermark
            _, peak, _, (x, y) = cv2.minMaxLoc(cv2.blur(excess, (side, side), borderType=cv2.BORDER_CONSTANT))
            left, top = max(0, x - side // 2), max(0, y - side // 2)
            window = np.s_[top : y + side // 2, left : x + side // 2]
            if peak <= 0:
                break
            (x0, x1), (y0, y1) = (_extent(curved[window].sum(axis=axis)) for axis in (0, 1))
            yield peak * side, (left + x0, top + y0, left + x1 + 1, top + y1 + 1)
            excess[window] = -curved.mean()


def _extent(profile: Array) -> list[int]:
    """Where all but the stray ends of it lie."""
    total = profile.cumsum()
    return [int(at) for at in np.searchsorted(total, total[-1] * np.array([0.02, 0.98]))]


def _standardised(values: Array) -> Array:
    sample = values[::3, ::3]
    centre = np.median(sample)
    deviation = np.percentile(np.abs(sample - centre), 68)
    return np.asarray((values - centre) / max(deviation, 1e-3), np.float32)


def _without_laid_lines(detail: Array) -> Array:
    """They are a few sharp peaks in the spectrum, which are cut down to their surroundings."""
    spectrum = np.fft.rfft2(detail)
    power = cv2.blur(np.abs(spectrum) ** 2, (3, 3))
    usual = np.exp(cv2.blur(np.log(power + 1e-6), (31, 31)))
    frequency = np.hypot(np.fft.fftfreq(detail.shape[0])[:, None], np.fft.rfftfreq(detail.shape[1]))
    peaks = (power > 3 * usual) & (frequency > 1 / _LONGEST_LAID_PERIOD)
    spectrum[peaks] *= np.sqrt(usual[peaks] / power[peaks])
    return np.fft.irfft2(spectrum, detail.shape)


@cache
def _line_filters() -> list[Array]:
    """A ridge between two troughs, in each direction."""
    reach = int(2.2 * _ALONG)
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    kernels = []
    for angle in np.arange(_DIRECTIONS) * np.pi / _DIRECTIONS:
        along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        ridge, troughs = (
            np.exp(-((along / _ALONG) ** 2 + (across / width) ** 2) / 2) for width in (_ACROSS, 3 * _ACROSS)
        )
        kernels.append((ridge / ridge.sum() - troughs / troughs.sum()).astype(np.float32))
    return kernels
