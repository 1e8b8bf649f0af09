"""Fits the map from a cell's last-layer tokens to the space of words. It uses photos alone, and no query.

The model is its own teacher: a window of cells should mean what the model makes of that window cropped out and
enlarged (after Wu et al., "CLIPSelf", 2024, but as one linear map).
"""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from fitting.statistics import components, concept_texts, ridge, save, turned_for_signs
from sketchfind.arrays import Array
from sketchfind.features.constants import RegionConstants
from sketchfind.features.grids import pooled
from sketchfind.features.learned import CELL_GRID, FULL_SIDE, REGION_BITS
from sketchfind.methods.auto.terms.labels import PROMPT
from sketchfind.model.network import Encoding, Network
from sketchfind.model.shapes import WIDTH

_SIDES = (2, 2, 3)  # cells. A crop of one would be too few pixels to tell what it shows.
_PENALTY = 0.15
_WHITENING, _FLOOR = 0.25, 0.3


def window(number: int) -> tuple[int, int, int]:
    """The left, top and side, in cells, of this photo's crop."""
    random = np.random.default_rng(number)
    side = int(random.choice(_SIDES))
    left, top = random.integers(0, CELL_GRID + 1 - side, 2).tolist()
    return left, top, side


def crop(pixels: Array, number: int) -> Array:
    left, top, side = window(number)
    image = Image.fromarray(pixels)
    box = np.array([left, top, left + side, top + side]) / CELL_GRID * (image.size * 2)
    return np.asarray(image.resize((FULL_SIDE, FULL_SIDE), Image.Resampling.BICUBIC, tuple(box)))


def fit_regions(network: Network, photos: Sequence[Encoding], crops: Array) -> None:
    """`crops` are the embeddings of each photo's `crop`."""
    tokens = np.stack([pooled(each.last_tokens, CELL_GRID) for each in photos])
    means = tokens.mean(axis=0)
    tokens -= means
    tokens /= np.linalg.norm(tokens, axis=2, keepdims=True)
    grids = tokens.reshape(-1, CELL_GRID, CELL_GRID, WIDTH)
    windows = np.array(
        [
            grid[top : top + side, left : left + side].mean(axis=(0, 1))
            for grid, (left, top, side) in zip(grids, map(window, range(len(grids))), strict=True)
        ]
    )
    to_words = ridge(windows, crops - crops.mean(axis=0), _PENALTY)
    some = tokens.reshape(-1, WIDTH)[::11]
    meanings = some @ to_words
    axes, gains = components(meanings, REGION_BITS, _WHITENING, _FLOOR)
    basis = (axes * gains[:, None]) @ to_words.T
    basis = turned_for_signs(some @ basis.T) @ basis
    text_basis = ridge(np.sign(some @ basis.T), meanings, 0)
    text_mean = concept_texts(network, PROMPT).mean(axis=0)
    save("regions", RegionConstants(means, basis, text_mean, text_basis / np.abs(text_basis).max()))
