"""Why a picture matched a sketch."""

from dataclasses import dataclass

from sketchfind.arrays import Array
from sketchfind.ink.sketch import Box


@dataclass(frozen=True)
class PartMatch:
    """Where one label, or one drawn part of the sketch, found its place."""

    text: str
    """The label's words. Empty for a drawn part."""
    drawn: Box
    found: Box
    match: float
    """From 0 (poor) to 1 (good)."""


@dataclass(frozen=True)
class Explanation:
    """Every array covers the picture's whole frame, unless it says otherwise."""

    lines: Array
    """Boolean: the sketch, moved to where it fitted best."""
    match: Array
    """From 0 (poor) to 1 (good) for each area, and NaN where an area did not count."""
    parts: tuple[PartMatch, ...] = ()
    beta: int | None = None
    edges: Array | None = None
    """Boolean: the picture's edge map at `beta`."""
    partitions: Array | None = None
    """Boolean: the borders of ARP's partitions."""
    small_maps: tuple[Array, Array] | None = None
    """Boolean: the sketch's and the picture's maps as IDM compares them."""
