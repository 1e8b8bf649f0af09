"""Small parts and watermarks, found by a default search in folders that are indexed in detail.

`planted` and `simulated` use tuning sketches. `watermarks` uses real ones: report on it, and fit nothing to it.
"""

import resource
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks.common import report, run_parts
from benchmarks.distortions import redrawn
from benchmarks.planting import planted as plant
from benchmarks.planting import watermarked
from sketchfind import Library
from sketchfind.files.tables import read_table
from sketchfind.media.thumbnails import Box

SIMULATED_SHEETS = 40
TIMED_PAGES = 24


class Query(NamedTuple):
    group: str
    sketch: Image.Image | Path
    name: str
    box: Box | None = None


def planted(data: Path, work: Path, count: int = 200) -> None:
    """Each real page gets another drawing: half at a quarter of its width, and half at an eighth."""
    random, queries = np.random.default_rng(0), []
    (folder := work / "planted").mkdir(exist_ok=True)
    pages = sorted((data / "archive" / "pages").iterdir())[:count]
    for number, (page, sketch) in enumerate(zip(pages, _sketches(data, len(pages)), strict=True)):
        part = (4, 8)[number % 2]
        picture, box = plant(Image.open(page), sketch, 1 / part, random)
        _keep(picture, folder / f"{number}.png")
        queries.append(Query(f"planted at 1/{part}", redrawn(sketch, random), f"{number}.png", box))
    _measure(folder, work / "planted.index", queries)


def simulated(data: Path, work: Path, count: int = SIMULATED_SHEETS) -> None:
    random, queries = np.random.default_rng(0), []
    (folder := work / "simulated").mkdir(exist_ok=True)
    for number, sketch in enumerate(_sketches(data, count)):
        group, share = (("close up", 0.8), ("on the sheet", 0.3))[number % 2]
        _keep(watermarked(sketch, share, random)[0], folder / f"{number}.jpg")
        queries.append(Query(f"simulated watermark {group}", redrawn(sketch, random), f"{number}.jpg"))
    _measure(folder, work / "simulated.index", queries)


def watermarks(data: Path, work: Path) -> None:
    folder = data / "archive" / "watermarks"
    for kind in ("details", "sheets"):
        rows = read_table(folder / f"{kind}.csv", ["sketch", "photo"])
        queries = [Query(f"real {kind}", folder / row["sketch"], Path(row["photo"]).name) for row in rows]
        _measure(folder / kind, work / f"{kind}.index", queries)


def cost(data: Path, work: Path) -> None:
    """Processor time, with the decoders' own. A first run loads the model and the kernels."""
    (folder := work / "timed").mkdir(exist_ok=True)
    for page in sorted((data / "archive" / "pages").iterdir())[:TIMED_PAGES]:
        shutil.copy(page, folder)
    times = []
    for detail in (False, False, True):
        shutil.rmtree(work / "timed.index", ignore_errors=True)
        started = _processor_time()
        with Library(work / "timed.index") as library:
            library.add(folder, detail=detail)
        times.append(_processor_time() - started)
    report("cost of a page in detail, against without", f"{times[2] / times[1]:.1f}x")


def _measure(folder: Path, index: Path, queries: list[Query]) -> None:
    with Library(index) as library:
        library.add(folder, detail=True)
        for group in dict.fromkeys(query.group for query in queries):
            own = [query for query in queries if query.group == group]
            first = shown = 0
            for query in own:
                hits = library.search(query.sketch, limit=5)
                shown += any(hit.path.name == query.name for hit in hits)
                first += hits[0].path.name == query.name and (
                    not query.box or _frames(hits[0].box, query.box)
                )
            report(group, f"first {first} of {len(own)}, in the first five {shown}")
        info = library.info()
        report(f"parts of each picture in {folder.name}", f"{info.parts / info.pictures:.1f}")


def _frames(box: Box | None, motif: Box) -> bool:
    """Whether the box holds most of the motif's, and is at most three times as long."""
    if box is None:
        return False
    found, wanted = np.reshape(box, (2, 2)), np.reshape(motif, (2, 2))
    common = (np.minimum(found[1], wanted[1]) - np.maximum(found[0], wanted[0])).clip(0)
    found_size, wanted_size = found[1] - found[0], wanted[1] - wanted[0]
    return bool(common.prod() >= wanted_size.prod() / 2 and found_size.max() <= 3 * wanted_size.max())


def _sketches(data: Path, count: int) -> Iterator[Image.Image]:
    """Spread over the classes."""
    names = [row["sketch"] for row in read_table(data / "known-item" / "tune.csv", ["sketch"])]
    return (Image.open(data / "known-item" / names[number * len(names) // count]) for number in range(count))


def _keep(picture: Image.Image, path: Path) -> None:
    if not path.exists():  # so that a second run analyses nothing
        picture.save(path, quality=90, compress_level=1)


def _processor_time() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


if __name__ == "__main__":
    run_parts(planted, simulated, watermarks, cost)
