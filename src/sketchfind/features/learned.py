"""What the model sees in a picture, reduced to 5 KB."""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.features.constants import picture_constants, region_constants
from sketchfind.features.feature import Feature, Inputs
from sketchfind.features.grids import pooled
from sketchfind.features.versions import LEARNED, REGIONS
from sketchfind.kernels.products import project
from sketchfind.model import shapes
from sketchfind.model.network import Encoding, Network

CELL_GRID, COARSE_GRID = 7, 3
CELLS = CELL_GRID**2
CELL_BITS, REGION_BITS, COARSE_BITS = 384, 256, 256
EMBEDDING_VALUES = 512
EMBEDDING_UNIT = 900  # so that a whitened embedding's values fill signed bytes
CONCEPTS_KEPT = 8
FULL_SIDE, QUICK_SIDE = shapes.GRID * shapes.PATCH, 160

# Places in the `traits` record. The third is spare.
WHITENED_LENGTH, PLAIN_LENGTH = range(2)
CONCEPT_NUMBERS, CONCEPT_SHARES = slice(3, 3 + CONCEPTS_KEPT), slice(3 + CONCEPTS_KEPT, 3 + 2 * CONCEPTS_KEPT)

_CONCEPT_SHARPNESS = 2.0  # the log of a concept's odds grows so much for each deviation of its fit
_ALL = slice(None)


class LearnedFeatures(NamedTuple):
    cells: Feature
    """Shape and pose: the signs of each cell's projected middle-layer tokens, as 64-bit words x cells."""
    coarse_cells: Feature
    """`cells` on a coarser grid and with fewer bits, for a first look at a large library."""
    embedding: Feature
    """The picture's own vector, centred and partly whitened."""
    traits: Feature
    """The embedding's lengths, and the things that the picture most likely shows."""
    regions: Feature
    """Meaning: the signs of each cell's vector in the space of words, as 64-bit words x cells."""
    coarse_regions: Feature

    @staticmethod
    @lru_cache(3)  # so that the features share one run of the model; more would keep closed libraries' models
    def of(network: Network, *, for_query: bool = False, quick: bool = False) -> "LearnedFeatures":
        """The `quick` records take half the time, and stand in until the full ones are there."""
        encode = network.encode_query_image if for_query else network.encode_image

        def records(pixels: Array) -> tuple[Array, ...]:
            return learned_records(encode(model_input(pixels, QUICK_SIDE if quick else FULL_SIDE)))

        def record(place: int, inputs: Inputs) -> Array:
            return inputs.shared(records)[place]

        coarse = COARSE_BITS // 64, COARSE_GRID**2
        columns = (
            ("cells", LEARNED, "<u8", (CELL_BITS // 64, CELLS)),
            ("glimpse", LEARNED, "<u8", coarse),
            ("whole", LEARNED, "i1", (EMBEDDING_VALUES,)),
            ("traits", LEARNED, "<f4", (CONCEPT_SHARES.stop,)),
            ("regions", REGIONS, "<u8", (REGION_BITS // 64, CELLS)),
            ("coarse-regions", REGIONS, "<u8", coarse),
        )
        constants = EMBEDDING_UNIT, _CONCEPT_SHARPNESS, shapes.TAPPED_LAYERS
        return LearnedFeatures(
            *(Feature(*column, partial(record, place), constants) for place, column in enumerate(columns))
        )


def model_input(pixels: Array, side: int = FULL_SIDE) -> Array:
    """Squashed to a square, so that a picture's proportions never enter a score."""
    return np.asarray(Image.fromarray(pixels).resize((side, side), Image.Resampling.BICUBIC))


def cell_tokens(encoding: Encoding) -> Array:
    """The tapped layers added up, and averaged over each cell. CELLS x the model's width."""
    return pooled(encoding.tokens.sum(axis=0), CELL_GRID)


def cell_vectors(encoding: Encoding, cells: Array | slice = _ALL) -> Array:
    """Cells x CELL_BITS."""
    fitted = picture_constants()
    return project((cell_tokens(encoding) - fitted.cell_means)[cells], fitted.cell_basis)


def region_vectors(encoding: Encoding, cells: Array | slice = _ALL) -> Array:
    """Cells x REGION_BITS."""
    fitted = region_constants()
    return project((pooled(encoding.last_tokens, CELL_GRID) - fitted.means)[cells], fitted.basis)


def coarsened(vectors: Array) -> Array:
    """Each cell's vector, averaged onto the coarse grid and cut to its length."""
    return pooled(vectors[:, :COARSE_BITS].reshape(CELL_GRID, CELL_GRID, -1), COARSE_GRID)


def pack_signs(values: Array) -> Array:
    """The last axis as 64-bit words, with a bit set for each positive value."""
    return np.packbits(values > 0, axis=-1).view("<u8")


def whitened(centred: Array) -> Array:
    fitted = picture_constants()
    return np.asarray(project(centred, fitted.embedding_basis) * fitted.embedding_gains)


def concept_shares(centred: Array, concepts: Array, sharpness: float) -> Array:
    """How likely each thing is to be the one shown."""
    fits = project(centred, concepts)
    odds = np.exp((fits - fits.max()) * (sharpness / (fits.std() + 1e-9)))
    return np.asarray(odds / odds.sum())


def learned_records(encoding: Encoding) -> tuple[Array, ...]:
    """In the order of `LearnedFeatures`."""
    fitted = picture_constants()
    centred = encoding.embedding - fitted.embedding_mean
    embedding = np.rint(whitened(centred) * EMBEDDING_UNIT).clip(-127, 127)
    shares = concept_shares(centred, fitted.concepts, _CONCEPT_SHARPNESS)
    likeliest = np.argsort(-shares, kind="stable")[:CONCEPTS_KEPT]
    lengths = np.linalg.norm(embedding) + 1e-9, np.linalg.norm(embedding / fitted.embedding_gains) + 1e-9
    traits = np.r_[lengths, 0, likeliest, shares[likeliest]]
    return *_signs(cell_vectors(encoding)), embedding, traits, *_signs(region_vectors(encoding))


def _signs(vectors: Array) -> tuple[Array, Array]:
    return pack_signs(vectors).T, pack_signs(coarsened(vectors)).T
