"""Finds the printed sheet in a photo, and reads its frame and tick boxes."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink import masks
from sketchfind.ink.paper import read_paper
from sketchfind.ink.sheet_layout import LAYOUTS, MARKER_CODES, Box, Layout
from sketchfind.ink.sketch import Sketch

_PIXELS_PER_MM = 4
_MIN_SIDE = 400  # pixels below which the markers' cells blur together
_MAX_MISFIT = 3  # mm between a marker's corner and its place in the layout
_MARGIN = 5  # mm of bare paper around the frame, which show the light however much is coloured in
_TICK_INSET = 1.2  # mm that keep a box's own outline out of the count
_TICK_SHADE = 0.8  # of the paper's brightness
_TICK_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class SheetPhoto:
    rgb: Array
    layout: Layout
    to_page: Array
    """The homography from the photo's pixels to the layout's millimetres."""

    def read(self) -> Sketch:
        frame = self.layout.frame
        sketch = read_paper(self._straighten(frame.grown(_MARGIN)), margin=_MARGIN * _PIXELS_PER_MM)
        ticked = frozenset(name for name, box in self.layout.tick_boxes.items() if self._is_ticked(box))
        return replace(sketch, aspect=frame.width / frame.height, ticked=ticked)

    def _is_ticked(self, box: Box) -> bool:
        side = box.width * _PIXELS_PER_MM
        grey = cv2.blur(cv2.cvtColor(self._straighten(box.grown(box.width)), cv2.COLOR_RGB2GRAY), (2, 2))
        # A closing wider than the box removes even a filled-in box, but keeps the edge of a shadow.
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, masks.square(1.3 * side))
        inset = round(side + _TICK_INSET * _PIXELS_PER_MM)
        return bool((grey < _TICK_SHADE * paper)[inset:-inset, inset:-inset].mean() > _TICK_SHARE)

    def _straighten(self, box: Box) -> Array:
        """The RGB picture of one part of the page, seen from above."""
        zoom = _PIXELS_PER_MM
        to_box = np.array([[zoom, 0, -zoom * box.left - 0.5], [0, zoom, -zoom * box.top - 0.5], [0, 0, 1]])
        size = round(box.width * zoom), round(box.height * zoom)
        return cv2.warpPerspective(self.rgb, to_box @ self.to_page, size, borderMode=cv2.BORDER_REPLICATE)


def may_show_markers(rgb: Array) -> bool:
    """A quick test for pictures on pure white: whether three of their corners hold a dense dark patch."""
    if max(rgb.shape) < _MIN_SIDE:
        return False
    sample = cv2.resize(rgb, (192, 192), interpolation=cv2.INTER_NEAREST)[..., 1]
    thirds = cv2.blur(sample, (7, 7)).reshape(3, 64, 3, 64)
    return int((thirds[::2, :, ::2].min(axis=(1, 3)) < 110).sum()) >= 3


def find_sheet(rgb: Array) -> SheetPhoto | None:
    """The sheet that an RGB picture shows, if any. Three of its four markers are enough."""
    found = _find_markers(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))
    layout = max(LAYOUTS, key=lambda layout: len(layout.markers.keys() & found))
    ids = sorted(layout.markers.keys() & found)
    if len(ids) < 2:  # a drawing can resemble one marker by chance
        return None
    seen = np.concatenate([found[marker_id] for marker_id in ids])
    printed = np.concatenate([layout.markers[marker_id].corners for marker_id in ids])
    to_page, _ = cv2.findHomography(seen, printed)
    if len(ids) < 3 or to_page is None:
        raise InputError("only two corner markers of the sheet show: photograph the whole sheet")
    if np.abs(cv2.perspectiveTransform(seen[None], to_page) - printed).max() > _MAX_MISFIT:
        raise InputError("the sheet's corner markers do not line up: photograph one sheet, lying flat")
    return SheetPhoto(rgb, layout, to_page)


def _find_markers(grey: Array) -> dict[int, Array]:
    """The (4, 2) corners of each marker, by id."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    parameters.adaptiveThreshWinSizeMin = 13
    parameters.adaptiveThreshWinSizeMax = 43
    parameters.adaptiveThreshWinSizeStep = 30
    corners, ids, _ = cv2.aruco.ArucoDetector(MARKER_CODES, parameters).detectMarkers(grey)
    if ids is None:
        return {}
    return {int(marker_id): quad.reshape(4, 2) for marker_id, quad in zip(ids.ravel(), corners, strict=True)}
