"""What the model sees in a picture, reduced to about 3 KB."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.features.constants import constants
from sketchfind.features.feature import Feature, Inputs
from sketchfind.features.versions import LEARNED
from sketchfind.kernels.products import project
from sketchfind.model import shapes
from sketchfind.model.network import Encoding, Network

GRID = 7
CELLS, CELL_BITS = GRID * GRID, 384
COARSE_GRID, COARSE_BITS = 3, 256
EMBEDDING_VALUES, EMBEDDING_UNIT = 512, 900
CONCEPTS_KEPT = 8
PICTURE_SHARPNESS, SKETCH_SHARPNESS = 2.0, 1.4

# Places in the `traits` record.
WHITENED_LENGTH, PLAIN_LENGTH, HUBNESS = range(3)
CONCEPT_NUMBERS, CONCEPT_SHARES = slice(3, 3 + CONCEPTS_KEPT), slice(3 + CONCEPTS_KEPT, 3 + 2 * CONCEPTS_KEPT)

_HUB_SHARE = 0.1


class LearnedFeatures(NamedTuple):
    cells: Feature
    """The signs of each cell's projected tokens, as words x cells."""
    glimpse: Feature
    """The same on a coarser grid and with fewer bits, for a first look at a large library."""
    whole: Feature
    """The whole-picture vector, centred and partly whitened."""
    traits: Feature
    """Its lengths, how much the picture attracts any sketch at all, and the things it most likely shows."""

    @staticmethod
    @lru_cache(2)  # so that the features share one run of the model; more would keep closed libraries' models
    def of(network: Network, *, for_query: bool = False) -> "LearnedFeatures":
        def records(pixels: Array) -> tuple[Array, ...]:
            return learned_records(
                (network.encode_query_image if for_query else network.encode_image)(model_input(pixels))
            )

        def record(place: int, inputs: Inputs) -> Array:
            return inputs.shared(records)[place]

        return LearnedFeatures(
            Feature("cells", LEARNED, "<u8", (CELL_BITS // 64, CELLS), partial(record, 0)),
            Feature("glimpse", LEARNED, "<u8", (COARSE_BITS // 64, COARSE_GRID**2), partial(record, 1)),
            Feature("whole", LEARNED, "i1", (EMBEDDING_VALUES,), partial(record, 2)),
            Feature("traits", LEARNED, "<f4", (CONCEPT_SHARES.stop,), partial(record, 3)),
        )


def model_input(pixels: Array, side: int = shapes.GRID * shapes.PATCH) -> Array:
    """Squashed to a square, so that a picture's proportions never enter a score."""
    return np.asarray(Image.fromarray(pixels).resize((side, side), Image.Resampling.BICUBIC))


def pooled_cells(tokens: Array, grid: int) -> Array:
    """The tapped layers added up, and averaged over each cell. Cells x values."""
    each = tokens.shape[1] // grid
    return np.asarray(
        tokens.sum(axis=0).reshape(grid, each, grid, each, -1).mean(axis=(1, 3)).reshape(grid**2, -1)
    )


def coarsened(cells: Array) -> Array:
    """Projected cells, averaged onto the glimpse's grid and cut to its length."""
    shares = np.eye(GRID).repeat(COARSE_GRID, axis=0).reshape(COARSE_GRID, GRID, GRID).sum(axis=1) / GRID
    return project(np.kron(shares, shares), np.ascontiguousarray(cells[:, :COARSE_BITS].T))


def pack_signs(positive: Array) -> Array:
    """The last axis as 64-bit words."""
    return np.packbits(positive > 0, axis=-1).view("<u8")


def whitened(centred: Array) -> Array:
    return np.asarray(project(centred, constants().whole_basis) * constants().whole_gains)


def concept_shares(centred: Array, concepts: Array, sharpness: float) -> Array:
    """How likely each thing is to be the one shown."""
    fits = project(centred, concepts)
    odds = np.exp((fits - fits.max()) * (sharpness / (fits.std() + 1e-9)))
    return np.asarray(odds / odds.sum())


def learned_records(seen: Encoding) -> tuple[Array, ...]:
    fitted = constants()
    projected = project(pooled_cells(seen.tokens, GRID) - fitted.picture_cell_means, fitted.cell_basis)
    cells = pack_signs(projected).T
    glimpse = pack_signs(coarsened(projected)).T
    centred = seen.whole - fitted.picture_mean
    whole = np.rint(whitened(centred) * EMBEDDING_UNIT).clip(-127, 127)
    shares = concept_shares(centred, fitted.picture_concepts, PICTURE_SHARPNESS)
    likeliest = np.argsort(-shares, kind="stable")[:CONCEPTS_KEPT]
    lengths = np.linalg.norm(whole) + 1e-9, np.linalg.norm(whole / fitted.whole_gains) + 1e-9
    return cells, glimpse, whole, np.r_[lengths, _hubness(cells), likeliest, shares[likeliest]]


def _hubness(cells: Array) -> float:
    """The picture's mean standard score for those sketches of the bank that suit it best."""
    fitted = constants()
    agreeing = CELL_BITS - 2 * np.bitwise_count(fitted.bank_cells ^ cells).sum(axis=1, dtype=np.int16)
    scores = (agreeing * fitted.bank_weights).sum(axis=1) - fitted.bank_offsets
    # A wide share, since a narrow one would single out pictures of the very things in the bank.
    return float(np.sort(scores)[-int(_HUB_SHARE * len(scores)) :].mean())
