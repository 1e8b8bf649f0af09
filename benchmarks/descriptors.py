"""Times the five MPEG-7 descriptors on one thread, beside Pillow's full decode of a camera JPEG.

Run as `python -m benchmarks.descriptors DATA`.
"""

import argparse
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from sketchfind.features.feature import Inputs
from sketchfind.features.mpeg7 import FEATURES

SIZE = 481, 321
_DECODES = 9


def milliseconds(work: Callable[[], object]) -> float:
    """Processor time, which a busy machine disturbs less than it does the clock."""
    start = time.thread_time()
    work()
    return 1000 * (time.thread_time() - start)


def descriptor_times(photo: Path) -> dict[str, float]:
    with Image.open(photo) as image:
        inputs = Inputs(np.asarray(image.convert("RGB").resize(SIZE)))
    times = {name: milliseconds(partial(feature.record, inputs)) for name, feature in FEATURES.items()}
    return times | {"all five": sum(times.values())}


def decode(photo: Path) -> None:
    with Image.open(photo) as image:
        image.load()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wang/ and camera/")
    parser.add_argument("--every", type=int, default=5, metavar="N", help="time every Nth Wang photo")
    arguments = parser.parse_args()
    photos = sorted(arguments.data.glob("wang/*.jpg"))[:: max(1, arguments.every)]
    if not photos:
        parser.error(f"no photos in {arguments.data / 'wang'}")

    descriptor_times(photos[0])  # loads or compiles the kernels
    samples = defaultdict(list)
    for photo in photos:
        for name, taken in descriptor_times(photo).items():
            samples[name].append(taken)
    for photo in sorted(arguments.data.glob("camera/*.jpg")):
        samples[f"decode {photo.name}"] = [milliseconds(partial(decode, photo)) for _ in range(_DECODES)]

    print(f"{len(photos)} Wang photos at {SIZE[0]}x{SIZE[1]}, one thread, milliseconds a picture")
    print(f"{'':28}{'mean':>8}{'median':>8}{'worst':>8}")
    for name, times in samples.items():
        print(f"{name:28}{statistics.mean(times):8.2f}{statistics.median(times):8.2f}{max(times):8.2f}")


if __name__ == "__main__":
    main()
