"""python -m fitting DATA WORK [STEP...]

Rewrites the package's fitted numbers from the tuning files and the galleries' photos in DATA. WORK keeps the indexes
and the model's output between runs. The steps, in order, are `pictures`, `regions`, `sketches` and `weights`; the
last two are the default. After either of the first two, give the fit a new name in
features/versions.py before the rest.
"""

import argparse
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks import galleries
from fitting.cases import cases
from fitting.pictures import fit_pictures
from fitting.queries import label_queries, sketch_queries
from fitting.regions import crop, fit_regions
from fitting.remembering import RememberingNetwork
from fitting.sketches import fit_sketches
from fitting.weights import fit_weights
from sketchfind import Library
from sketchfind.arrays import Array
from sketchfind.features.learned import model_input
from sketchfind.files.paths import absolute
from sketchfind.kernels.cores import CORES
from sketchfind.media.pictures import open_picture
from sketchfind.media.thumbnails import AREA, encode_jpeg, working_pixels
from sketchfind.methods.auto.scoring import TIERS
from sketchfind.model.network import Encoding, Network

_CROPPED = 4000  # photos of each gallery


def encoded(network: Network, photos: Sequence[Path], view: Callable[[Array, int], Array]) -> list[Encoding]:
    """By way of a thumbnail, as an indexed picture goes."""

    def encode(number: int) -> Encoding:
        thumbnail = encode_jpeg(open_picture(photos[number], area=AREA).image)
        return network.encode_image(view(working_pixels(thumbnail), number))

    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(encode, range(len(photos))))


def pictures(network: Network, data: Path, _work: Path) -> None:
    photos = sorted((data / "known-item/photos").iterdir())
    fit_pictures(network, encoded(network, photos, lambda pixels, _: model_input(pixels)))


def regions(network: Network, data: Path, _work: Path) -> None:
    photos = [
        each
        for name in ("scenes", "known-item")
        for each in sorted((data / name / "photos").iterdir())[:_CROPPED]
    ]
    crops = np.stack([each.embedding for each in encoded(network, photos, crop)])
    fit_regions(network, encoded(network, photos, lambda pixels, _: model_input(pixels)), crops)


def sketches(network: Network, data: Path, _work: Path) -> None:
    fit_sketches(network, [query for query in sketch_queries(data) if not query.words])


def weights(network: Network, data: Path, work: Path) -> None:
    """The lesser tiers serve only while an index catches up, so each gets every other query."""
    random = np.random.default_rng(0)
    queries = [*sketch_queries(data), *label_queries(data)]
    *lesser, richest = TIERS
    found = []
    for name in ("known-item", "scenes"):
        with (
            Library(galleries.indexed(data, work, name), network=network) as library,
            library.engine() as engine,
        ):
            for query in (each for each in queries if each.photo.is_relative_to(data / name)):
                found += cases(engine, query, [richest, random.choice(lesser)], random)
    fit_weights(found)


def main() -> None:
    steps = {step.__name__: step for step in (pictures, regions, sketches, weights)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=absolute)
    parser.add_argument("work", type=absolute)
    parser.add_argument("steps", nargs="*", default=["sketches", "weights"])
    arguments = parser.parse_args()
    network = RememberingNetwork(arguments.work / "seen")
    network.fetch()
    for name in arguments.steps:
        steps[name](network, arguments.data, arguments.work)


if __name__ == "__main__":
    main()
