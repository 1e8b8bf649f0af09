"""python -m benchmarks.indexing_speed DATA WORK: indexing beside what the hardware allows."""

import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from PIL import Image

from benchmarks.common import COMMAND, median_ms, report, run_parts, seconds
from sketchfind import Library
from sketchfind.features.learned import model_input
from sketchfind.files.paths import named_model
from sketchfind.kernels.cores import CORES
from sketchfind.model.network import Network


@contextmanager
def scratch_library(work: Path) -> Iterator[Library]:
    with tempfile.TemporaryDirectory(dir=work) as folder, Library(folder) as library:
        yield library


def camera(data: Path, work: Path) -> None:
    folder = work / "camera"
    originals = [path.read_bytes() for path in sorted((data / "camera").glob("*.jpg"))]
    folder.mkdir(exist_ok=True)
    for number in range(200):
        (folder / f"{number}.jpg").write_bytes(originals[number % 2] + number.to_bytes(2))
    os.sync()

    def decode_share(_: int) -> None:
        """One core's share, with the machine to itself, which flatters Pillow."""
        for number in range(200 // CORES):
            Image.open(folder / f"{number}.jpg").load()

    def from_python(_: int) -> None:
        with scratch_library(work) as library:
            assert library.add(folder, model=False).added == 200

    def as_process(_: int) -> None:
        with scratch_library(work) as library:
            subprocess.run(
                [*COMMAND, "index", folder, "--no-model", "--index", library.path],
                check=True,
                capture_output=True,
            )

    peer = median_ms(decode_share, range(4)) / 1000
    for name, way in ("from Python", from_python), ("as a whole process", as_process):
        ours = median_ms(way, range(4)) / 1000
        report(
            f"200 12-megapixel JPEGs, no model, {name}",
            f"{ours:.2f} s; Pillow's decode {peer:.2f} s; {ours / peer:.2f} of its time",
        )


def analysing(data: Path, work: Path) -> None:
    """The second pass with loading, features and commits, against the model's float32 pass alone."""
    network = Network(named_model(), fetch_on_use=True).published
    pixels = [np.asarray(Image.open(path)) for path in sorted((data / "wang").glob("*.jpg"))[:60]]
    with ThreadPoolExecutor(CORES) as pool:  # the better of one picture on all cores, and one a core
        side_by_side = (
            median_ms(
                lambda part: list(pool.map(lambda each: network.encode_image(model_input(each)), part)),
                [pixels[:20]] * 4,
            )
            / 20
        )
    peer = 1000 / min(
        side_by_side, median_ms(lambda each: network.encode_image(model_input(each), all_cores=True), pixels)
    )
    with scratch_library(work) as library:
        count = library.add(data / "wang", model=False).added
        moments: dict[str, float] = {}
        started = time.perf_counter()
        library.add(progress=lambda progress: moments.setdefault(progress.stage, time.perf_counter()))
        ended = time.perf_counter()
    refining = moments.get("refining", started)  # so many pictures get the quick look first
    passes = {"quick look": refining - started, "full pass": ended - refining}
    for name, taken in passes.items():
        if taken:
            rate = count / taken
            report(
                f"{name}, loading and commits included",
                f"{rate:.1f} a second; float32 {peer:.1f}; {rate / peer:.1f}x",
            )


def rescan(_data: Path, work: Path) -> None:
    """On distinct pictures just larger than icons, 500 a folder."""
    peak = "import sys; from sketchfind import Library; Library(sys.argv[1]).add(sys.argv[2], model=False)"
    peak += "; print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    for count in 10_000, 100_000:
        folder, index = work / f"tiny-{count}", work / f"tiny-{count}.index"
        if not folder.exists():
            Image.new("RGB", (80, 60)).save(stream := io.BytesIO(), "JPEG")
            for number in range(count):
                (folder / str(number // 500)).mkdir(parents=True, exist_ok=True)
                (folder / str(number // 500) / f"{number}.jpg").write_bytes(
                    stream.getvalue() + number.to_bytes(3)
                )
        shutil.rmtree(index, ignore_errors=True)
        kilobytes = int(subprocess.check_output([sys.executable, "-c", peak, index, folder]))
        report(f"peak memory while indexing {count:,} files", f"{kilobytes / 1000:.0f} MB")

    def bare_walk(_: int) -> None:
        for parent, _, names in os.walk(folder):
            for name in names:
                os.stat(f"{parent}/{name}")  # noqa: PTH116

    command = [*COMMAND, "index", "--no-model", "--index", index]
    ours = median_ms(lambda _: subprocess.run(command, check=True, capture_output=True), range(4))
    peer = median_ms(bare_walk, range(4))
    report(
        "re-scan of 100,000 unchanged files, whole process",
        f"{ours / 1000:.2f} s; a bare walk with stat {peer / 1000:.2f} s",
    )


def video(data: Path, work: Path) -> None:
    play_time = sum(av.open(path).duration / 1e6 for path in (data / "video").iterdir())
    with scratch_library(work) as library:
        ours = seconds(lambda: library.add(data / "video"))
    report(
        "both clips, with the model",
        f"{ours:.1f} s for {play_time:.0f} s; {play_time / ours:.1f}x play speed",
    )


if __name__ == "__main__":
    run_parts(camera, analysing, rescan, video)
