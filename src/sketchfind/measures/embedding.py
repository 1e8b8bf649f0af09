"""Scores of whole pictures, against a sketch, a text or another picture."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import picture_constants
from sketchfind.features.learned import CONCEPT_NUMBERS, CONCEPTS_KEPT, EMBEDDING_UNIT
from sketchfind.kernels.compiled import kernel
from sketchfind.kernels.cores import in_slices
from sketchfind.kernels.products import project, scan_products

_FIRST_CONCEPT = CONCEPT_NUMBERS.start
_CHANCE_AGREEMENT = 2e-4  # so that a picture is not ruled out by concepts that the model got wrong


def embedding_products(query: Array, embeddings: Array, rows: Array) -> Array:
    unit = float(np.abs(query).max()) / 8191 or 1.0
    products = scan_products(embeddings, rows, np.rint(query / unit).astype(np.int16)[None])
    return np.multiply(products[:, 0], unit, dtype=np.float32)


def text_query(text: Array) -> Array:
    """Its products are the model's own cosines, less that of the mean picture."""
    return np.asarray(
        project(text, picture_constants().embedding_basis)
        / (picture_constants().embedding_gains * EMBEDDING_UNIT)
    )


def picture_query(embedding: Array) -> Array:
    """Its products, over PLAIN_LENGTH, are cosines without the whitening, which hides what a kind of picture shares."""
    plain = embedding / picture_constants().embedding_gains
    return np.asarray(plain / picture_constants().embedding_gains / (np.linalg.norm(plain) + 1e-9))


def concept_scores(shares: Array, traits: Array, rows: Array) -> Array:
    """The log of the chance that sketch and picture show the same thing."""
    chances = np.empty(len(rows), np.float32)
    in_slices(lambda part: _agreement(shares, traits, rows[part], chances[part]), len(rows), at_least=20_000)
    return np.log(chances, out=chances)


@kernel
def _agreement(shares: Array, traits: Array, rows: Array, chances: Array) -> None:
    for index in range(len(rows)):
        row = np.uint64(rows[index])
        chance = np.float32(_CHANCE_AGREEMENT)
        for place in range(_FIRST_CONCEPT, _FIRST_CONCEPT + CONCEPTS_KEPT):
            chance += shares[np.uint32(np.int32(traits[row, place]))] * traits[row, place + CONCEPTS_KEPT]
        chances[index] = chance
