"""Fits the constants of the learned features: means, projections, concepts and the hub bank."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import ortho_group

from sketchfind.arrays import Array
from sketchfind.features import constants, learned, sketch_view
from sketchfind.features.constants import Constants
from sketchfind.measures.placed_cells import placed_vectors
from sketchfind.model.network import Encoding, Network
from sketchfind.model.shapes import WIDTH

BANK_SIZE = 400
# The power of the variances, and a share of their mean that is added to each.
_CELL_WHITENING, _CELL_FLOOR = 0.35, 0.1
_WHOLE_WHITENING, _WHOLE_FLOOR = 0.3, 1.0
_QUANTISER_ROUNDS = 30


def fit_constants(
    network: Network, photos: Sequence[Encoding], sketches: Sequence[Encoding], ink: Array
) -> None:
    """Write `constants.npz`. `ink` holds each sketch's cell weights."""
    random = np.random.default_rng(0)
    photo_cells = np.stack([learned.pooled_cells(seen.tokens, learned.GRID) for seen in photos])
    photo_cells -= (photo_cell_means := photo_cells.mean(axis=0))
    sketch_cells = np.stack([learned.pooled_cells(seen.tokens, sketch_view.GRID) for seen in sketches])
    # By place, and then what all inked cells share: that they are drawn.
    sketch_cell_means = sketch_cells.mean(axis=0)
    sketch_cell_means += np.average(
        (sketch_cells - sketch_cell_means).reshape(-1, WIDTH), axis=0, weights=ink.ravel()
    )
    cell_axes, cell_gains = _components(
        photo_cells.reshape(-1, WIDTH), learned.CELL_BITS, _CELL_WHITENING, _CELL_FLOOR
    )
    cell_basis = cell_axes * cell_gains[:, None]
    cell_basis = _turned_for_signs(photo_cells.reshape(-1, WIDTH)[::11] @ cell_basis.T, random) @ cell_basis
    wholes = np.stack([seen.whole for seen in photos])
    whole_basis, whole_gains = _components(
        wholes - wholes.mean(axis=0), learned.EMBEDDING_VALUES, _WHOLE_WHITENING, _WHOLE_FLOOR
    )
    fitted = {
        "picture_cell_means": photo_cell_means.astype(np.float16),
        "sketch_cell_means": sketch_cell_means.astype(np.float16),
        "cell_basis": cell_basis.astype(np.float16),
        "picture_mean": wholes.mean(axis=0),
        "sketch_mean": np.mean([seen.whole for seen in sketches], axis=0),
        "whole_basis": whole_basis.astype(np.float16),
        "whole_gains": whole_gains.astype(np.float32),
        "picture_concepts": _concepts(network, "a photo of a {}."),
        "sketch_concepts": _concepts(network, "a simple line drawing of a {}."),
    }
    _write(dict.fromkeys(Constants._fields, np.zeros(0)) | fitted)  # the bank is made with the rest in place
    chosen = random.choice(len(sketches), BANK_SIZE, replace=False)
    views = [sketch_view.sketch_view(sketches[number], ink[number]) for number in chosen]
    signs = np.sign(photo_cells[::4] @ constants.constants().cell_basis.T)
    _write(fitted | _bank(views, signs))


def _components(centred: Array, count: int, power: float, floor: float) -> tuple[Array, Array]:
    """The main axes as rows, and a gain for each that evens out their variances in part."""
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    gains = (variances / variances.mean() + floor) ** -power
    return axes.T[::-1][:count].astype(np.float32), gains[::-1][:count].astype(np.float32)


def _turned_for_signs(values: Array, random: np.random.Generator) -> Array:
    """The turn after which signs lose the least (iterative quantisation; Gong and Lazebnik, 2011)."""
    values = values / np.linalg.norm(values, axis=1, keepdims=True)
    turn = ortho_group.rvs(values.shape[1], random_state=random).astype(np.float32)
    for _ in range(_QUANTISER_ROUNDS):
        left, _, right = np.linalg.svd(np.sign(values @ turn.T).T @ values)
        turn = left @ right
    return np.asarray(turn)


def _concepts(network: Network, prompt: str) -> Array:
    lines = Path(__file__).with_name("concepts.txt").read_text(encoding="utf-8").splitlines()
    vectors = np.array(
        [network.encode_text(prompt.format(name)) for line in lines[1:] for name in line.split(", ")]
    )
    vectors -= vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max())), np.int8)


def _bank(views: Sequence[sketch_view.SketchView], photo_signs: Array) -> dict[str, Array]:
    vectors = np.stack([placed_vectors(view, view.points) for view in views])
    strengths = np.abs(vectors).mean(axis=2)
    rounded = (np.sign(vectors) * strengths[..., None]).reshape(len(views), -1)
    scores = rounded @ photo_signs.reshape(len(photo_signs), -1).T
    return {
        "bank_cells": np.ascontiguousarray(learned.pack_signs(vectors).transpose(0, 2, 1)),
        "bank_weights": (strengths / scores.std(axis=1, keepdims=True)).astype(np.float32),
        "bank_offsets": (scores.mean(axis=1) / scores.std(axis=1)).astype(np.float32),
    }


def _write(arrays: dict[str, Array]) -> None:
    np.savez_compressed(constants.FILE, **arrays)
    constants.constants.cache_clear()
