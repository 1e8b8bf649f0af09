"""Scores of whole pictures, against a sketch, a text or another picture."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import constants
from sketchfind.features.learned import CONCEPT_NUMBERS, CONCEPTS_KEPT, EMBEDDING_UNIT, HUBNESS
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.products import project, scan_products

_FIRST_CONCEPT = CONCEPT_NUMBERS.start
_CHANCE_AGREEMENT = 2e-4


def embedding_products(query: Array, wholes: Array, rows: Array) -> Array:
    unit = float(np.abs(query).max()) / 8191 or 1.0
    products = scan_products(wholes, rows, np.rint(query / unit).astype(np.int16)[None])
    return np.multiply(products[:, 0], unit, dtype=np.float32)


def text_query(text: Array) -> Array:
    """Its products are the model's own cosines, less that of the mean picture."""
    return np.asarray(project(text, constants().whole_basis) / (constants().whole_gains * EMBEDDING_UNIT))


def picture_query(whole: Array) -> Array:
    """Its products, over PLAIN_LENGTH, are cosines without the whitening, which hides what a kind of picture shares."""
    plain = whole / constants().whole_gains
    return np.asarray(plain / constants().whole_gains / (np.linalg.norm(plain) + 1e-9))


def trait_scores(shares: Array, traits: Array, rows: Array) -> Array:
    """Rows x 2: the log of the chance that sketch and picture show the same thing, and the picture's hubness."""
    scores = np.empty((2, len(rows)), np.float32)
    in_slices(
        lambda part: _read_traits(shares, traits, rows[part], *scores[:, part]), len(rows), at_least=20_000
    )
    np.log(scores[0], out=scores[0])
    return scores.T


@kernel
def _read_traits(shares: Array, traits: Array, rows: Array, chances: Array, hubness: Array) -> None:
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        chance = np.float32(_CHANCE_AGREEMENT)
        for place in range(_FIRST_CONCEPT, _FIRST_CONCEPT + CONCEPTS_KEPT):
            chance += shares[np.uint32(np.int32(traits[row, place]))] * traits[row, place + CONCEPTS_KEPT]
        chances[index] = chance
        hubness[index] = traits[row, HUBNESS]
