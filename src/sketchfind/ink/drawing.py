"""Stroke JSON: what the page sends and saves."""

import math
import unicodedata
from typing import Annotated, Literal, NamedTuple, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.rings import closed_ring
from sketchfind.ink.sketch import SIDE, NamedBox, Sketch, centre_lines
from sketchfind.ink.thinning import thin

MAX_STROKES = 20_000
MAX_POINTS = 500_000
MAX_TRAVEL = 40_000
MAX_LABELS, MAX_LABEL_TEXT = 32, 200

_SUBPIXEL_BITS = 4
_PEN_THICKNESS = 2  # on the sketch's grid, whatever the pen's own width
_RING_TRAVEL = 20  # filling a ring takes as long as tracing this many widths of the canvas

_Number = Annotated[float, Field(ge=-1e9, le=1e9)]
_Length = Annotated[float, Field(ge=1e-3, le=1e6)]
# Every list stops at its first fault. A report of each one takes 700 times the memory of the JSON.
_Point = Annotated[list[_Number], Field(min_length=2, max_length=4, fail_fast=True)]


class Stroke(BaseModel):
    """One movement of a tool, from touching down to lifting."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    points: list[_Point] = Field(
        min_length=1,
        max_length=MAX_POINTS,
        fail_fast=True,
        description="Each is x, y, then optionally pressure (0 to 1) and time (milliseconds).",
    )
    tool: Literal["pen", "eraser", "empty", "focus", "paint"] = Field(
        default="pen",
        description='`empty` marks "nothing was here", and `focus` "this part matters". '
        "A ring of `focus` marks its inside too.",
    )
    width: _Length = 4
    colour: str = Field(default="#000000", pattern="^#[0-9a-fA-F]{6}$", description="Only `paint` uses it.")


class Label(BaseModel):
    """Words for what was in a part of the canvas."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    text: str = Field(max_length=MAX_LABEL_TEXT)
    box: tuple[_Number, _Number, _Number, _Number] = Field(
        description="Left, top, right and bottom, in canvas units."
    )


class Drawing(BaseModel):
    """Strokes in the order drawn, and labels, on a canvas whose origin is at the top left."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    width: _Length
    height: _Length
    strokes: list[Stroke] = Field(default=[], max_length=MAX_STROKES, fail_fast=True)
    labels: list[Label] = Field(default=[], max_length=MAX_LABELS, fail_fast=True)

    @model_validator(mode="after")
    def _limit_points(self) -> Self:
        if sum(len(stroke.points) for stroke in self.strokes) > MAX_POINTS:
            raise ValueError(f"a drawing may have at most {MAX_POINTS:,} points")
        return self

    @model_validator(mode="after")
    def _check_labels(self) -> Self:
        for number, label in enumerate(self.labels, 1):
            if all(unicodedata.category(character)[0] in "ZC" for character in label.text):
                raise ValueError(f"label {number} has no words")  # only spaces and invisible characters
            if label.box[0] == label.box[2] or label.box[1] == label.box[3]:
                raise ValueError(f"the box of label {number} has no width or no height")
            left, top, right, bottom = self._named_box(label).box
            if left == right or top == bottom:
                canvas = f"{self.width:g} x {self.height:g}"
                raise ValueError(f"the box of label {number} lies outside the canvas of {canvas}")
        return self

    def to_sketch(self) -> Sketch:
        """Replay the strokes. The eraser removes whatever any tool left before it."""
        layers = self._replay()
        used = {tool: layer for tool, layer in layers.items() if layer.any()}
        pen = layers["pen"] > 127
        lines = centre_lines(pen)
        return Sketch(
            lines=lines if lines.any() else thin(pen),  # a first tap is no dust, and the page searches on it
            aspect=self.width / self.height,
            empty=used["empty"] > 127 if "empty" in used else None,
            focus=used["focus"] > 127 if "focus" in used else None,
            paint=used.get("paint"),
            ink=layers["pen"],
            labels=tuple(self._named_box(label) for label in self.labels),
        )

    def _named_box(self, label: Label) -> NamedBox:
        corners = np.reshape(label.box, (2, 2)) / (self.width, self.height)
        left, top, right, bottom = np.sort(corners, axis=0).clip(0, 1).ravel().tolist()
        return NamedBox(" ".join(label.text.split()), (left, top, right, bottom))

    def _replay(self) -> dict[str, Array]:
        """What each tool leaves on the sketch's grid."""
        layers = {"pen": np.zeros((SIDE, SIDE), np.uint8)}
        for stroke, path in zip(self.strokes, self._paths(), strict=True):
            if stroke.tool not in (*layers, "eraser"):
                shape = (SIDE, SIDE, 4) if stroke.tool == "paint" else (SIDE, SIDE)
                layers[stroke.tool] = np.zeros(shape, np.uint8)
            if stroke.tool == "eraser":
                for layer in layers.values():
                    path.trace(layer, (0, 0, 0, 0))
            elif stroke.tool == "paint":
                path.trace(layers["paint"], (*bytes.fromhex(stroke.colour[1:]), 255))
            else:
                path.trace(layers[stroke.tool], (255,), cv2.LINE_AA if stroke.tool == "pen" else cv2.LINE_8)
        return layers

    def _paths(self) -> list["_Path"]:
        """The strokes on the sketch's grid. Raises `InputError` if tracing them would take too long."""
        scale = SIDE / np.array([self.width, self.height])
        # All at once, since a scene has many short strokes. First points are doubled, so that a tap leaves a dot.
        points = np.array(
            [point[:2] for stroke in self.strokes for point in (stroke.points[0], *stroke.points)]
        ).reshape(-1, 2)
        placed = _on_grid(points, scale)
        fixed = np.rint(placed * 2**_SUBPIXEL_BITS).astype(np.int32)
        lengths = np.r_[0, np.abs(np.diff(placed, axis=0)).sum(axis=1).cumsum()]
        paths, travel, stop, zoom = [], 0.0, 0, math.sqrt(scale.prod())
        marks: list[Array] = []  # the `focus` strokes since the last of another tool
        for stroke in self.strokes:
            start, stop = stop, stop + 1 + len(stroke.points)
            ring = None
            if stroke.tool == "focus":
                marks.append(points[start:stop])
                ring = closed_ring(marks, stroke.width)
            else:
                marks.clear()
            brush = min(max(round(stroke.width * zoom), 1), 2 * SIDE)
            thickness = _PEN_THICKNESS if stroke.tool == "pen" else brush
            paths.append(_Path(fixed[start:stop], thickness, None if ring is None else _on_grid(ring, scale)))
            # In widths of the canvas. The time that tracing takes goes by this.
            travel += (lengths[stop - 1] - lengths[start] + thickness * (stop - start)) / SIDE
            travel += _RING_TRAVEL * (ring is not None)
            if travel > MAX_TRAVEL:
                raise InputError(
                    f"the strokes are longer than the limit of {MAX_TRAVEL:,} widths of the canvas"
                )
        return paths


def _on_grid(points: Array, scale: Array) -> Array:
    return np.asarray((points * scale - 0.5).clip(-4 * SIDE, 5 * SIDE))


class _Path(NamedTuple):
    """A stroke on the sketch's grid."""

    points: Array
    """In fixed point, as OpenCV takes them."""
    thickness: int
    ring: Array | None
    """The outline of an area that the stroke fills."""

    def trace(self, layer: Array, colour: tuple[int, ...], style: int = cv2.LINE_8) -> None:
        cv2.polylines(layer, [self.points], False, colour, self.thickness, style, _SUBPIXEL_BITS)
        if self.ring is not None:
            # By its outer contour, because filling the ring itself would leave a hole where it went round twice.
            outline = np.zeros((SIDE, SIDE), np.uint8)
            cv2.polylines(outline, [np.rint(self.ring).clip(0, SIDE - 1).astype(np.int32)], True, 255)
            contours, _ = cv2.findContours(outline, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            cv2.fillPoly(layer, contours, colour)
