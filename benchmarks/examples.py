"""python -m benchmarks.examples DATA WORK: the reported figures of search by example."""

import io
import shutil
from pathlib import Path

import av
import numpy as np
from PIL import Image, ImageOps

from benchmarks import galleries
from benchmarks.common import report, run_parts
from sketchfind import Library, Mpeg7
from sketchfind.evaluation.classes import evaluate_classes


def wang(data: Path, work: Path) -> None:
    with Library(work / "wang.index") as library:
        library.add(data / "wang")
        for method in (
            "cs",
            "sc",
            "cl",
            "eh",
            "dc",
            "eh+cs",
            "eh+sc",
            "eh+cl",
            "eh+dc",
            "mpeg7",
            "picturefinder",
            "auto",
        ):
            found = evaluate_classes(library, data / "wang/groundtruth.csv", method)
            report(
                f"wang, {method}",
                f"mAP {found.map:.3f}  P@10 {found.precision_at_10:.3f}  ANMRR {found.anmrr:.3f}",
            )
        examples = library.search(filter="kind:photo", limit=200)
        tops = [{hit.id for hit in library.search(like=each, method="mpeg7", limit=10)} for each in examples]
        for count in (50, 100, 250):
            cut = [
                {hit.id for hit in library.search(like=each, method=Mpeg7(prefilter=count), limit=10)}
                for each in examples
            ]
            kept = np.mean([len(ours & exact) for ours, exact in zip(cut, tops, strict=True)])
            report(f"wang, mpeg7 with a prefilter of {count}", f"keeps {10 * kept:.0f}% of the top ten")


def _recompressed(image: Image.Image) -> Image.Image:
    image.save(stream := io.BytesIO(), "JPEG", quality=20)
    return Image.open(stream)


def _copies(data: Path, work: Path, gallery: str) -> None:
    changes = {
        "half the size": lambda image: image.reduce(2),
        "JPEG quality 20": _recompressed,
        "mirrored": ImageOps.mirror,
        "cropped to 70% a side, off centre": lambda image: image.crop(
            tuple(np.array(image.size * 2) * (0.05, 0.25, 0.75, 0.95))
        ),
    }
    photos = sorted((data / gallery / "photos").iterdir())
    photos = photos[:: len(photos) // 100]
    with Library(galleries.indexed(data, work, gallery)) as library:
        for name, change in changes.items():
            first = sum(
                library.search(like=change(Image.open(photo).convert("RGB")), limit=1)[0].path == photo
                for photo in photos
            )
            report(f"{gallery}, a copy: {name}", f"{first} of {len(photos)} originals come first")


def tuning_copies(data: Path, work: Path) -> None:
    """What the weight and floor of the `Copies` term are chosen on."""
    _copies(data, work, "scenes")


def copies(data: Path, work: Path) -> None:
    _copies(data, work, "known-item")


def video(data: Path, work: Path) -> None:
    """Every sixth frame and those two from a key frame (some shots are short), among the 1,000 Wang photos."""
    shutil.rmtree(work / "video.index", ignore_errors=True)
    with Library(work / "wang.index") as library:
        library.add(data / "wang")
    with Library(shutil.copytree(work / "wang.index", work / "video.index")) as library:
        library.add(data / "video")
        for clip in sorted((data / "video").iterdir()):
            keys = np.sort(
                [
                    hit.time
                    for hit in library.search(filter="kind:video", limit=None, per_clip=0)
                    if hit.path == clip
                ]
            )
            reached = set()
            right = 0
            tried = 0
            with av.open(clip) as container:
                for number, frame in enumerate(container.decode(video=0)):
                    gap = np.abs(keys - frame.time).min()
                    if gap > 0.06 and (number % 6 == 0 or gap < 0.1):
                        (hit,) = library.search(like=frame.to_image(), limit=1)
                        after = np.searchsorted(keys, frame.time)
                        near = hit.path == clip and hit.time in keys[max(0, after - 2) : after + 2]
                        reached |= {hit.time} if near else set()
                        right, tried = right + near, tried + 1
            report(
                clip.name,
                f"{right} of {tried} frames find a neighbouring key frame first; "
                f"{len(reached)} of {len(keys)} key frames are so found",
            )


if __name__ == "__main__":
    run_parts(wang, tuning_copies, copies, video)
