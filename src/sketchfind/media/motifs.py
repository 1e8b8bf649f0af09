"""Finds the drawings, stamps and signatures on a page, by taking away its running text and its rules.

Lengths are shares of the page's shorter side, or multiples of the height of its letters.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.regions import Rectangle, distinct, grown, labelled

_INK = 0.8  # of the paper's brightness: reducing a scan leaves a hairline pale
_PAPER_REACH = 0.03  # wider than a pen's stroke
_RULE = 0.3  # no motif has a level line this long
_LETTER_HEIGHTS = (0.005, 0.025)
_LINE_REACH = 24  # letter heights around a word, in which a lone letter belongs to its line
_WORD = 4  # letter heights: a shorter run may be a drawing's dots and dashes
_GAPS = (
    0.012,
    0.002,
    0.035,
)  # between one motif's strokes: the usual, one among other marks, and a loose one
_SIDES = (0.025, 0.7)  # of a motif: anything larger shows well in the page's own thumbnail
_SHORTEST_STROKE = 0.015
_THINNEST = 0.01


class Page:
    def __init__(self, grey: Array) -> None:
        self._side = min(grey.shape)
        paper = cv2.blur(grown(grey, _PAPER_REACH * self._side), (15, 15))
        ink = (grey < _INK * paper).astype(np.uint8)
        drawn = ink & ~self._rules(ink)
        self._marks = drawn & ~self._text(drawn)
        self.clutter = grown(ink & ~self._marks, 3) & ~self._marks
        """A mask of the text and rules, which hide a motif that they cross."""

    def motifs(self) -> list[Rectangle]:
        """The likeliest first."""
        return distinct(rectangle for _, rectangle in sorted(self._groups(), reverse=True))

    def _rules(self, ink: Array) -> Array:
        length = int(_RULE * self._side) | 1
        thick = grown(ink, 3)  # scans are a little askew
        level, upright = (
            cv2.morphologyEx(thick, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
            for shape in ((1, length), (length, 1))
        )
        return grown(np.maximum(level, upright), 3)

    def _text(self, ink: Array) -> Array:
        labels, (_, _, widths, heights, areas) = labelled(ink)
        least, most = (share * self._side for share in _LETTER_HEIGHTS)
        plausible = heights[(heights >= least) & (heights <= most)]
        height = float(np.median(plausible)) if plausible.size else least
        # Letters, or words whose letters touch, fill more of their boxes than a stroke does.
        is_letter = (heights <= 2.4 * height) & (areas >= 0.2 * widths * heights)
        is_letter[0] = False
        letters = is_letter[labels].astype(np.uint8)
        gap, word = (np.ones((1, int(length * height) | 1), np.uint8) for length in (1.5, _WORD))
        rows = cv2.morphologyEx(letters, cv2.MORPH_CLOSE, gap)
        runs = cv2.morphologyEx(rows, cv2.MORPH_OPEN, np.ones((max(2, int(height / 3)), word.size), np.uint8))
        near = cv2.dilate(runs, np.ones((int(height) | 1, int(2 * height) | 1), np.uint8))
        in_line = cv2.dilate(runs, np.ones((3, int(_LINE_REACH * height) | 1), np.uint8))
        touching, level = (
            np.bincount(labels[mask > 0], minlength=len(areas)) for mask in (near & ink, in_line & ink)
        )
        is_text = is_letter & ((touching > 0) | ((level > areas / 2) & (heights >= 0.7 * height)))
        return np.asarray(is_text[labels], np.uint8)

    def _groups(self) -> Iterator[tuple[float, Rectangle]]:
        """Strokes that lie close together, weighted by their length: specks and stray letters count for little."""
        labels, (lefts, tops, widths, heights, _) = labelled(self._marks)
        lengths = np.hypot(widths, heights) / self._side
        strokes = np.flatnonzero(lengths >= _SHORTEST_STROKE)[1:]
        keep = np.zeros(len(lengths), np.uint8)
        keep[strokes] = 1
        mask = keep[labels]
        for rank, gap in enumerate(_GAPS):
            groups, _ = labelled(grown(mask, gap * self._side))
            group_of = np.zeros(len(lengths), np.int32)
            group_of[labels[mask > 0]] = groups[mask > 0]
            for group in np.unique(group_of[strokes]):
                own = strokes[group_of[strokes] == group]
                left, top = int(lefts[own].min()), int(tops[own].min())
                right, bottom = int((lefts + widths)[own].max()), int((tops + heights)[own].max())
                short, long = sorted(((right - left) / self._side, (bottom - top) / self._side))
                if _SIDES[0] <= long <= _SIDES[1] and short >= _THINNEST:
                    yield float(lengths[own].max()) * short / long / (1 + rank), (left, top, right, bottom)
