"""Stroke JSON: what the page sends and saves."""

from typing import Annotated, Literal, Self

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from sketchfind.arrays import Array
from sketchfind.ink.sketch import SIDE, Sketch, centre_lines
from sketchfind.ink.thinning import thin

MAX_STROKES = 20_000
MAX_POINTS = 500_000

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


class Drawing(BaseModel):
    """Strokes in the order drawn, on a canvas whose origin is at the top left."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    width: _Length
    height: _Length
    strokes: list[Stroke] = Field(max_length=MAX_STROKES)

    @model_validator(mode="after")
    def _limit_points(self) -> Self:
        if sum(len(stroke.points) for stroke in self.strokes) > MAX_POINTS:
            raise ValueError(f"a drawing may have at most {MAX_POINTS:,} points")
        return self

    def to_sketch(self) -> Sketch:
        """Replay the strokes. The eraser removes whatever any tool left before it."""
        layers = {"pen": np.zeros((SIDE, SIDE), np.uint8)}
        for stroke in self.strokes:
            if stroke.tool == "eraser":
                for layer in layers.values():
                    self._trace(layer, stroke, (0, 0, 0, 0))
            elif stroke.tool == "paint":
                layer = layers.setdefault("paint", np.zeros((SIDE, SIDE, 4), np.uint8))
                self._trace(layer, stroke, (*bytes.fromhex(stroke.colour[1:]), 255))
            else:
                self._trace(layers.setdefault(stroke.tool, np.zeros((SIDE, SIDE), np.uint8)), stroke, (255,))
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
        )

    def _trace(self, layer: Array, stroke: Stroke, colour: tuple[int, ...]) -> None:
        scale = SIDE / np.array([self.width, self.height])
        # The first point is doubled so that a single tap leaves a dot.
        points = np.array([point[:2] for point in (stroke.points[0], *stroke.points)]) * scale - 0.5
        fixed = np.rint(points.clip(-4 * SIDE, 5 * SIDE) * 2**_SUBPIXEL_BITS).astype(np.int32)
        brush = int(np.clip(round(stroke.width * np.sqrt(scale.prod())), 1, 2 * SIDE))
        if stroke.tool == "pen":
            cv2.polylines(layer, [fixed], False, colour, _PEN_THICKNESS, cv2.LINE_AA, _SUBPIXEL_BITS)
        else:
            cv2.polylines(layer, [fixed], False, colour, brush, shift=_SUBPIXEL_BITS)
