"""The colour and the busyness of each area, for painted sketches and for areas marked as empty."""

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature, Inputs
from sketchfind.features.outline import picture_edges

GRID = 8
BUSYNESS = 3
"""The plane after L, a and b, which are bytes as OpenCV scales them."""

_PAPER_LIGHTNESS, _PAPER_TINTS = 170, 4  # of 255: yellowed paper passes, also under dense lines


def _extract(inputs: Inputs) -> Array:
    small = cv2.resize(
        cv2.resize(inputs.pixels, (16 * GRID, 16 * GRID)), (GRID, GRID), interpolation=cv2.INTER_AREA
    )
    strength = cv2.resize(
        inputs.shared(picture_edges).sum(axis=0), (GRID, GRID), interpolation=cv2.INTER_AREA
    )
    busyness = 255 * strength / (strength + strength.mean() + 1e-3)
    return np.concatenate(
        [cv2.cvtColor(small, cv2.COLOR_RGB2LAB).transpose(2, 0, 1), np.rint(busyness)[None]]
    )


FEATURE = Feature("colour", "1", "u1", (4, GRID, GRID), _extract)


def on_paper(records: Array) -> Array:
    """For each record, whether at least half of the picture is light and of one tint."""
    cells = records.reshape(len(records), -1, GRID**2).astype(np.float32)
    usual = np.median(cells, axis=2, keepdims=True)
    tints = np.median(np.abs(cells - usual)[:, 1:BUSYNESS].sum(axis=1), axis=1)
    return np.asarray((usual[:, 0, 0] >= _PAPER_LIGHTNESS) & (tints <= _PAPER_TINTS))
