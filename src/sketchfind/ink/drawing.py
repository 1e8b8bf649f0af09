"""Stroke JSON: what the page sends and saves."""

import math
from typing import Annotated, Literal, NamedTuple, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.sketch import SIDE, NamedBox, Sketch, centre_lines
from sketchfind.ink.thinning import thin

MAX_STROKES = 20_000
MAX_POINTS = 500_000
MAX_TRAVEL = 40_000
MAX_LABELS, MAX_LABEL_TEXT = 32, 200

_SUBPIXEL_BITS = 4
_PEN_THICKNESS = 2  # on the sketch's grid, whatever the pen's own width

_Number = Annotated[float, Field(ge=-1e9, le=1e9)]
_Length = Annotated[float, Field(ge=1e-3, le=1e6)]


class Stroke(BaseModel):
    """One movement of a tool, from touching down to lifting."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    points: list[Annotated[list[_Number], Field(min_length=2, max_length=4)]] = Field(
        min_length=1, description="Each is x, y, then optionally pressure (0 to 1) and time (milliseconds)."
    )
    tool: Literal["pen", "eraser", "empty", "focus", "paint"] = Field(
        default="pen", description='`empty` marks "nothing was here", and `focus` "this part matters".'
    )
    width: _Length = 4
    colour: str = Field(default="#000000", pattern="^#[0-9a-fA-F]{6}$", description="Only `paint` uses it.")


class Label(BaseModel):
    """Words for what was in a part of the canvas."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    text: str = Field(max_length=MAX_LABEL_TEXT)
    box: tuple[_Number, _Number, _Number, _Number] = Field(description="Left, top, right and bottom.")


class Drawing(BaseModel):
    """Strokes in the order drawn, on a canvas whose origin is at the top left."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    width: _Length
    height: _Length
    strokes: list[Stroke] = Field(default=[], max_length=MAX_STROKES)
    labels: list[Label] = Field(default=[], max_length=MAX_LABELS)

    @model_validator(mode="after")
    def _limit_points(self) -> Self:
        if sum(len(stroke.points) for stroke in self.strokes) > MAX_POINTS:
            raise ValueError(f"a drawing may have at most {MAX_POINTS:,} points")
        return self

    def to_sketch(self) -> Sketch:
        """Replay the strokes. The eraser removes whatever any tool left before it."""
        paths = [self._on_grid(stroke) for stroke in self.strokes]
        if sum(path.travel() for path in paths) > MAX_TRAVEL:
            raise InputError(f"the strokes are longer than the limit of {MAX_TRAVEL:,} widths of the canvas")
        layers = {"pen": np.zeros((SIDE, SIDE), np.uint8)}
        for stroke, path in zip(self.strokes, paths, strict=True):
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
            labels=tuple(self._named_box(label) for label in self.labels if label.text.strip()),
        )

    def _named_box(self, label: Label) -> NamedBox:
        corners = np.reshape(label.box, (2, 2)) / (self.width, self.height)
        left, top, right, bottom = np.sort(corners, axis=0).clip(0, 1).ravel().tolist()
        return NamedBox(" ".join(label.text.split()), (left, top, right, bottom))

    def _on_grid(self, stroke: Stroke) -> "_Path":
        scale = SIDE / np.array([self.width, self.height])
        # The first point is doubled so that a single tap leaves a dot.
        points = np.array([point[:2] for point in (stroke.points[0], *stroke.points)]) * scale - 0.5
        brush = min(max(round(stroke.width * math.sqrt(scale.prod())), 1), 2 * SIDE)
        return _Path(points.clip(-4 * SIDE, 5 * SIDE), _PEN_THICKNESS if stroke.tool == "pen" else brush)


class _Path(NamedTuple):
    """A stroke on the sketch's grid."""

    points: Array
    thickness: int

    def travel(self) -> float:
        """In widths of the canvas. The time that tracing takes goes by this."""
        return float(np.abs(np.diff(self.points, axis=0)).sum() + self.thickness * len(self.points)) / SIDE

    def trace(self, layer: Array, colour: tuple[int, ...], style: int = cv2.LINE_8) -> None:
        fixed = np.rint(self.points * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(layer, [fixed], False, colour, self.thickness, style, _SUBPIXEL_BITS)
