"""The fitted statistics behind the learned features. docs/methods.md says how they are made, and from what.

Each group has a file, since a refit of the first two makes every index recompute some columns.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array

FOLDER = Path(__file__).with_name("fitted")


class PictureConstants(NamedTuple):
    cell_means: Array
    cell_basis: Array
    """Whitens tokens partly, and turns the main components so that each bit carries an equal share."""
    embedding_mean: Array
    embedding_basis: Array
    """The main components of embeddings, orthonormal."""
    embedding_gains: Array
    """Whiten those components partly."""
    concepts: Array
    """Text vectors of "a photo of" each of many things, centred and scaled to signed bytes."""


class RegionConstants(NamedTuple):
    means: Array
    basis: Array
    """From the last layer's tokens in a cell to the main components of what a crop of it would mean."""
    text_mean: Array
    text_basis: Array
    """From a centred text vector to weights for a region's signs."""


class SketchConstants(NamedTuple):
    place_means: Array
    """Of the projected cells and regions, side by side, in each place."""
    style_means: Array
    """What inked cells share beyond that, for each of the numbers that describe a sketch's style."""
    embedding_means: Array
    """Likewise, by style."""
    concepts: Array
    """Text vectors of "a line drawing of" each thing in `PictureConstants.concepts`."""


@cache
def picture_constants() -> PictureConstants:
    return PictureConstants(**_load("pictures"))


@cache
def region_constants() -> RegionConstants:
    return RegionConstants(**_load("regions"))


@cache
def sketch_constants() -> SketchConstants:
    return SketchConstants(**_load("sketches"))


def _load(name: str) -> dict[str, Array]:
    with np.load(FOLDER / f"{name}.npz") as stored:
        return {
            key: each.astype(np.float32) if each.dtype == np.float16 else each for key, each in stored.items()
        }
