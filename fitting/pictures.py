"""Fits the constants behind cells, embeddings and concepts, on the known-item gallery's photos."""

from collections.abc import Sequence

import numpy as np

from fitting.statistics import as_bytes, components, concept_texts, save, turned_for_signs
from sketchfind.features import learned
from sketchfind.features.constants import PictureConstants
from sketchfind.model.network import Encoding, Network
from sketchfind.model.shapes import WIDTH

# Full whitening would raise noise to the level of shape.
_CELL_WHITENING, _CELL_FLOOR = 0.35, 0.1
_EMBEDDING_WHITENING, _EMBEDDING_FLOOR = 0.3, 1.0


def fit_pictures(network: Network, photos: Sequence[Encoding]) -> None:
    cells = np.stack([learned.cell_tokens(each) for each in photos])
    cell_means = cells.mean(axis=0)
    cells = (cells - cell_means).reshape(-1, WIDTH)
    axes, gains = components(cells, learned.CELL_BITS, _CELL_WHITENING, _CELL_FLOOR)
    basis = axes * gains[:, None]
    embeddings = np.stack([each.embedding for each in photos])
    mean = embeddings.mean(axis=0)
    fitted = PictureConstants(
        cell_means,
        turned_for_signs(cells[::11] @ basis.T) @ basis,
        mean,
        *components(embeddings - mean, learned.EMBEDDING_VALUES, _EMBEDDING_WHITENING, _EMBEDDING_FLOOR),
        as_bytes(concept_texts(network, "a photo of a {}.")),
    )
    save("pictures", fitted)
