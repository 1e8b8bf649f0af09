"""Fits what the model sees in any sketch, whatever it shows, so that this can be taken away."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fitting.queries import Tuning
from fitting.statistics import as_bytes, concept_texts, ridge, save
from sketchfind.features.constants import SketchConstants
from sketchfind.features.learned import CELLS
from sketchfind.features.sketch_view import Lines, local_vectors, rendered
from sketchfind.kernels.cores import CORES
from sketchfind.model.network import Network

_PENALTY = 0.002  # enough for the styles that no tuning sketch has


def fit_sketches(network: Network, queries: Sequence[Tuning]) -> None:
    lines = [Lines.of(query.sketch.lines, None) for query in queries]
    renderings = [rendered(query.sketch, each, None) for query, each in zip(queries, lines, strict=True)]
    with ThreadPoolExecutor(CORES) as pool:
        encodings = list(pool.map(lambda each: network.encode_image(each.pixels, sketch=True), renderings))
    weights = np.array([query.weight for query in queries])
    vectors = np.stack([local_vectors(each, np.arange(CELLS)) for each in encodings])
    place_means = np.average(vectors, axis=0, weights=weights)
    inked = np.array(
        [each.cell_weights @ (own - place_means) for each, own in zip(lines, vectors, strict=True)]
    )
    embeddings = np.stack([each.embedding for each in encodings])
    roots = np.sqrt(weights)[:, None]
    styles = np.stack([each.style for each in renderings]) * roots
    embedding_means = ridge(styles, (embeddings - embeddings.mean(axis=0)) * roots, _PENALTY)
    embedding_means[0] += embeddings.mean(axis=0)
    concepts = as_bytes(concept_texts(network, "a simple line drawing of a {}."))
    save(
        "sketches",
        SketchConstants(place_means, ridge(styles, inked * roots, _PENALTY), embedding_means, concepts),
    )
