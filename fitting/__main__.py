"""python -m fitting DATA WORK [--weights-only]

Fits on `tune.csv`, `tune-traced.csv` and the gallery's photos in DATA/known-item, and rewrites the package's
`constants.npz` and `weights.json`. WORK keeps an index and the model's output between runs.
"""

import argparse
import hashlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import distortions
from fitting.fusion import Query, fit_weights
from fitting.remembering import RememberingNetwork
from fitting.statistics import fit_constants
from sketchfind import Library
from sketchfind.features import constants
from sketchfind.features.learned import model_input
from sketchfind.features.sketch_view import cell_weights, rendered
from sketchfind.files.paths import absolute
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_sketch
from sketchfind.kernels.cores import CORES
from sketchfind.media.thumbnails import working_pixels
from sketchfind.store import lookup


def refit_constants(library: Library, network: RememberingNetwork, folder: Path) -> None:
    sketches = [read_sketch(folder / row["sketch"]) for row in read_table(folder / "tune.csv", ["sketch"])]
    ids = [hit.id for hit in library.search(filter="kind:photo", limit=None)]
    with ThreadPoolExecutor(CORES) as pool:
        photos = list(
            pool.map(lambda id: network.encode_image(model_input(working_pixels(library.thumbnail(id)))), ids)
        )
        seen = list(pool.map(lambda sketch: network.encode_image(rendered(sketch, None)), sketches))
    fit_constants(network, photos, seen, np.stack([cell_weights(sketch.lines, None) for sketch in sketches]))
    digest = hashlib.sha256(constants.FILE.read_bytes()).hexdigest()[:12]
    print(
        f'Set CONSTANTS_SHA256 = "{digest}" in features/versions.py, then run this again with --weights-only.'
    )


def refit_weights(library: Library, folder: Path) -> None:
    """On the tuning sketches as drawn, and with the errors and additions that the default must handle."""
    random = np.random.default_rng(1)
    queries = []
    with library.engine() as engine:
        for table in ("tune.csv", "tune-traced.csv"):
            for number, line in enumerate(read_table(folder / table, ["sketch", "photo"], ["words"])):
                sketch, photo = (
                    Image.open(folder / line[column]).convert("RGB") for column in ("sketch", "photo")
                )
                (row,) = lookup.rows_of_file(
                    engine.connection, lookup.file_at(engine.connection, folder / line["photo"])
                )
                queries.append(Query(sketch, row))
                if table != "tune.csv":
                    queries += [Query(sketch, row)] * 3  # there are few of these, and they must not be lost
                    queries += [
                        Query(change(sketch, random), row)
                        for change in (distortions.on_page_canvas, distortions.shifted)
                    ]
                    continue
                queries.append(
                    Query(sketch, row, line["words"])
                    if number % 2
                    else Query(distortions.shifted(sketch, random), row)
                )
                if number % 3 == 0:
                    queries.append(Query(distortions.with_blobs(sketch, photo, random), row))
        fit_weights(engine, queries)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--weights-only", action="store_true")
    arguments = parser.parse_args()
    folder = absolute(arguments.data / "known-item")
    network = RememberingNetwork(arguments.work / "seen")
    network.fetch()
    with Library(arguments.work / "gallery.index", network=network) as library:
        library.add(folder / "photos", model=arguments.weights_only)
        refit_weights(library, folder) if arguments.weights_only else refit_constants(
            library, network, folder
        )


main()
