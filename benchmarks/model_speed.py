"""The model's pass against float32, on one core and on all: `python -m benchmarks.model_speed DATA`.

The first baseline is the model as published. The second is the same float32 graph on 50 tokens, which is the work
of ViT-B/32 less its larger patch embedding. Decoding and our own features are in none of the times.
"""

import argparse
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import report, seconds
from sketchfind.arrays import Array
from sketchfind.features.learned import model_input
from sketchfind.files.paths import named_model
from sketchfind.kernels.cores import CORES
from sketchfind.model.network import Network
from sketchfind.model.shapes import MERGED_AFTER, PATCH, WIDTH

ROUNDS, PICTURES_A_CORE = 5, 6
PUBLISHED, VIT_B_32 = "float32 as published", "float32 on 50 tokens"


def on_50_tokens(published: Network) -> Callable[[Array], object]:
    """A transformer's time does not depend on which patches it gets."""
    session = published._session(published._vision, 1)
    positions, kept = np.zeros((1, 50, WIDTH), np.float32), np.zeros(len(MERGED_AFTER), np.int64)

    def encode(pixels: Array) -> object:
        patches = pixels.reshape(1, -1, 3 * PATCH**2)[:, :50] / np.float32(127.5) - 1
        return session.run(patches=patches, positions=positions, kept=kept)

    return encode


def compare(passes: dict[str, tuple[Callable[[Array], object], list[Array]]], cores: int) -> None:
    """The passes take turns, so that they meet the same load."""
    count = cores * PICTURES_A_CORE
    times: dict[str, list[float]] = {name: [] for name in passes}
    with ThreadPoolExecutor(cores) as pool:
        for _ in range(ROUNDS):
            for name, (encode, pictures) in passes.items():
                times[name].append(seconds(partial(encode_all, pool, encode, pictures[:count])))
    rates = {name: count / statistics.median(taken) for name, taken in times.items()}
    for name, rate in rates.items():
        ratios = f"{rate / rates[PUBLISHED]:.2f}x as published, {rate / rates[VIT_B_32]:.2f}x ViT-B/32"
        report(f"{name}, {cores} of {CORES} cores", f"{rate:5.1f} a second; {ratios}")


def encode_all(pool: ThreadPoolExecutor, encode: Callable[[Array], object], pictures: list[Array]) -> None:
    list(pool.map(encode, pictures))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("data", type=Path, help="the measurement data")
    paths = sorted((parser.parse_args().data / "scenes/photos").iterdir())[: CORES * PICTURES_A_CORE]
    photos = [np.asarray(Image.open(path).convert("RGB")) for path in paths]
    full, small = ([model_input(photo, side) for photo in photos] for side in (224, 160))
    ours = Network(named_model(), int8=True, fetch_on_use=True)
    published = ours.published
    passes = {
        PUBLISHED: (published.encode_image, full),
        VIT_B_32: (on_50_tokens(published), full),
        "the full pass": (ours.encode_image, full),
        "the quick pass": (ours.encode_image, small),
    }
    for encode, pictures in passes.values():
        encode(pictures[0])
    for cores in sorted({1, CORES}):
        compare(passes, cores)


if __name__ == "__main__":
    main()
