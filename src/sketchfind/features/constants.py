"""The fitted statistics behind the learned features. docs/methods.md says how they are made, and from what."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array

FILE = Path(__file__).with_name("constants.npz")


class Constants(NamedTuple):
    picture_cell_means: Array
    sketch_cell_means: Array
    cell_basis: Array
    """Whitens tokens partly, and turns the main components so that each bit carries an equal share."""
    picture_mean: Array
    sketch_mean: Array
    whole_basis: Array
    """The main components of whole-picture vectors, orthonormal."""
    whole_gains: Array
    """Whiten those components partly."""
    picture_concepts: Array
    """Text vectors of "a photo of" each of many things, centred and scaled to signed bytes."""
    sketch_concepts: Array
    """The same for "a line drawing of" each."""
    bank_cells: Array
    """With the next two, some tuning sketches, whose scores for a picture come out standardised."""
    bank_weights: Array
    bank_offsets: Array


@cache
def constants() -> Constants:
    with np.load(FILE) as stored:
        return Constants(
            **{
                name: each.astype(np.float32) if each.dtype == np.float16 else each
                for name, each in stored.items()
            }
        )
