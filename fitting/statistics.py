"""What the fits of constants share."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import ortho_group

from sketchfind.arrays import Array
from sketchfind.features import constants
from sketchfind.model.network import Network

_QUANTISER_ROUNDS = 30


def components(centred: Array, count: int, power: float, floor: float) -> tuple[Array, Array]:
    """The main axes as rows, and a gain for each: its variance over the mean one, plus `floor`, to the `-power`."""
    variances, axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    gains = (variances / variances.mean() + floor) ** -power
    return axes.T[::-1][:count].astype(np.float32), gains[::-1][:count].astype(np.float32)


def turned_for_signs(values: Array) -> Array:
    """The turn after which signs lose the least (iterative quantisation; Gong and Lazebnik, 2011)."""
    values = values / np.linalg.norm(values, axis=1, keepdims=True)
    turn = ortho_group.rvs(values.shape[1], random_state=np.random.default_rng(0)).astype(np.float32)
    for _ in range(_QUANTISER_ROUNDS):
        left, _, right = np.linalg.svd(np.sign(values @ turn.T).T @ values)
        turn = left @ right
    return np.asarray(turn)


def ridge(inputs: Array, outputs: Array, penalty: float) -> Array:
    """The matrix that takes `inputs` nearest to `outputs`. `penalty` is a share of the inputs' mean power."""
    gram = (inputs.T @ inputs).astype(np.float64)
    regularised = gram + penalty * gram.diagonal().mean() * np.eye(len(gram))
    return np.linalg.solve(regularised, inputs.T @ outputs).astype(np.float32)


def concept_texts(network: Network, prompt: str) -> Array:
    lines = Path(__file__).with_name("concepts.txt").read_text(encoding="utf-8").splitlines()
    return np.array(
        [network.encode_text(prompt.format(name)) for line in lines[1:] for name in line.split(", ")]
    )


def as_bytes(texts: Array) -> Array:
    """Centred, of one length, and scaled to signed bytes."""
    vectors = texts - texts.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(np.rint(vectors * (127 / np.abs(vectors).max())), np.int8)


def save(name: str, fitted: NamedTuple) -> None:
    """Large arrays go at half precision."""
    arrays = {
        key: each.astype(np.float16) if each.dtype.kind == "f" and each.ndim > 1 else each
        for key, each in fitted._asdict().items()
    }
    np.savez_compressed(constants.FOLDER / f"{name}.npz", **arrays)
    for loaded in (constants.picture_constants, constants.region_constants, constants.sketch_constants):
        loaded.cache_clear()
