"""The `embedding` method's vectors. Nothing here is fitted, centred or quantised."""

from functools import partial

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature, Inputs
from sketchfind.ink.sketch import Sketch
from sketchfind.kernels.products import scan_products
from sketchfind.model import shapes
from sketchfind.model.network import Network
from sketchfind.search.context import Search

_SIDE = shapes.GRID * shapes.PATCH
_VERSION = f"{shapes.REPOSITORY} {shapes.WEIGHTS_SHA256[:12]}"


def feature_of(network: Network) -> Feature:
    return Feature("embedding-float32", _VERSION, "f4", (shapes.WIDTH,), partial(_picture_vector, network))


def cosines(search: Search) -> Array:
    """With the sum of the query's unit vectors. Of a clip as the example, the best frame counts."""
    query, model, feature = search.query, search.network.published, feature_of(search.network)
    search.required(feature)  # before the model is loaded for nothing
    vectors = np.array(search.example_records(feature) if query.example else np.zeros((1, shapes.WIDTH)))
    if query.sketch:
        vectors += model.encode_query_image(_model_input(_as_drawn(query.sketch))).embedding
    if query.text:
        vectors += model.encode_text(query.text)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return search.scored(partial(_best_products, vectors.astype(np.float32)), feature)


def _picture_vector(network: Network, inputs: Inputs) -> Array:
    return network.published.encode_image(_model_input(inputs.pixels)).embedding


def _model_input(pixels: Array) -> Array:
    """Squashed to a square, as the model's own preprocessing does."""
    return np.asarray(Image.fromarray(pixels).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))


def _as_drawn(sketch: Sketch) -> Array:
    """RGB: the ink in black, over the paint, on white."""
    picture = Image.new("RGBA", sketch.lines.shape, "white")
    if sketch.paint is not None:
        picture.alpha_composite(Image.fromarray(sketch.paint))
    picture.paste("black", mask=Image.fromarray(sketch.lines if sketch.ink is None else sketch.ink))
    return np.asarray(picture.convert("RGB"))


def _best_products(vectors: Array, column: Array, rows: Array) -> Array:
    """Not through BLAS, whose threads would spin against the model's and make this baseline look slower."""
    return np.asarray(scan_products(column, rows, vectors).max(axis=1))
