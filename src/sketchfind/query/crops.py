"""A part of a picture, named by a box. Quick to import."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from sketchfind.errors import InputError

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom, from 0 to 1."""


@dataclass(frozen=True)
class Crop:
    """An example that is only what lies in a box."""

    picture: Any
    """Anything else that can be an example."""
    box: Box

    def __post_init__(self) -> None:
        object.__setattr__(self, "box", checked_box(self.box))


def checked_box(box: str | Sequence[float]) -> Box:
    """Four numbers, or a text with commas between them."""
    try:
        left, top, right, bottom = map(float, box.split(",") if isinstance(box, str) else box)
    except (TypeError, ValueError):
        left = top = right = bottom = 0
    if not (0 <= left < right <= 1 and 0 <= top < bottom <= 1):
        raise InputError("a box is left, top, right and bottom, from 0 to 1, as in 0.1,0.2,0.5,0.6")
    return left, top, right, bottom
