"""Scores of whole pictures, against a sketch, a text or another picture."""

import numpy as np

from sketchfind.arrays import Array
from sketchfind.compiled import kernel
from sketchfind.features.constants import constants
from sketchfind.features.learned import (
    CONCEPT_NUMBERS,
    CONCEPTS_KEPT,
    PLAIN_LENGTH,
    WHITENED_LENGTH,
    WHOLE_UNIT,
)
from sketchfind.products import project, scan_products

_FIRST_CONCEPT = CONCEPT_NUMBERS.start
_CHANCE_AGREEMENT = 2e-4


def sketch_cosines(whole: Array, wholes: Array, traits: Array, rows: Array) -> Array:
    return np.asarray(_products(whole, wholes, rows) / traits[rows, WHITENED_LENGTH])


def text_scores(text: Array, wholes: Array, rows: Array) -> Array:
    """The model's own cosine, less that of the mean picture."""
    return _products(
        project(text, constants().whole_basis) / (constants().whole_gains * WHOLE_UNIT), wholes, rows
    )


def picture_cosines(whole: Array, wholes: Array, traits: Array, rows: Array) -> Array:
    """Without the whitening, which would hide what two pictures of one kind share."""
    plain = whole / constants().whole_gains
    query = plain / constants().whole_gains / (np.linalg.norm(plain) + 1e-9)
    return np.asarray(_products(query, wholes, rows) / traits[rows, PLAIN_LENGTH])


def concept_agreement(shares: Array, traits: Array, rows: Array) -> Array:
    """The log of the chance that sketch and picture show the same thing."""
    return np.asarray(np.log(_shared(shares, traits, rows) + np.float32(_CHANCE_AGREEMENT)))


def _products(query: Array, wholes: Array, rows: Array) -> Array:
    unit = float(np.abs(query).max()) / 8191 or 1.0
    products = scan_products(wholes, rows, np.rint(query / unit).astype(np.int16)[None])
    return np.multiply(products[:, 0], unit, dtype=np.float32)


@kernel
def _shared(shares: Array, traits: Array, rows: Array) -> Array:
    chances = np.zeros(len(rows), np.float32)
    for index in range(len(rows)):
        record = traits[rows[index]]
        for place in range(_FIRST_CONCEPT, _FIRST_CONCEPT + CONCEPTS_KEPT):
            chances[index] += shares[np.uint32(record[place])] * record[place + CONCEPTS_KEPT]
    return chances
