"""python -m benchmarks.quality DATA WORK: every reported figure of retrieval quality, on held-back queries."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from unittest import mock

import av
import numpy as np
from PIL import Image, ImageOps

from benchmarks import distortions, galleries
from benchmarks.common import report, run_parts
from benchmarks.sheet_photos import photograph
from sketchfind import Auto, Library, Method, Mpeg7
from sketchfind.evaluation.classes import evaluate_classes
from sketchfind.evaluation.known_item import evaluate_known_items
from sketchfind.files.spreadsheets import write_csv
from sketchfind.files.tables import Row, read_table
from sketchfind.ink.read import read_editable
from sketchfind.methods.auto import by_sketch


def rows_of(data: Path, table: str) -> list[Row]:
    return read_table(data / "known-item" / table, ["sketch", "photo"], ["words"])


def recalls(name: str, ranks: Iterable[float | None]) -> None:
    found = np.array([rank or np.inf for rank in ranks])
    shares = "  ".join(f"@{cut} {100 * (found <= cut).mean():5.1f}" for cut in (1, 10, 100))
    report(name, f"{shares}  of {len(found)}")


def evaluated(
    library: Library, pairs: Sequence[tuple[bytes | Image.Image, Path]], method: Method | str = "auto"
) -> list[float | None]:
    """The ranks that `evaluate` gives for sketches, saved as files, and their targets."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for number, (sketch, _) in enumerate(pairs):
            path = folder / str(number)
            path.write_bytes(sketch) if isinstance(sketch, bytes) else sketch.save(
                path, "PNG", compress_level=1
            )
        write_csv(
            folder / "queries.csv",
            ["sketch", "photo"],
            [(number, str(photo)) for number, (_, photo) in enumerate(pairs)],
        )
        return evaluate_known_items(library, folder / "queries.csv", method).ranks


def changed(data: Path, table: str, change: Callable[..., Image.Image]) -> list[tuple[Image.Image, Path]]:
    folder = data / "known-item"
    random = np.random.default_rng(2027)
    return [
        (change(Image.open(folder / row["sketch"]), random), folder / row["photo"])
        for row in rows_of(data, table)
    ]


def sketches(data: Path, work: Path) -> None:
    with Library(galleries.known_item(data, work)) as library:
        for method in ("arp", "idm", "arp-idm", "outline", "auto"):
            for table in ("memory.csv", "traced.csv"):
                recalls(
                    f"{table}, {method}",
                    evaluate_known_items(library, data / "known-item" / table, method).ranks,
                )
        recalls(
            "memory.csv, auto with words",
            evaluate_known_items(library, data / "known-item/memory.csv", columns=["words"]).ranks,
        )


def errors(data: Path, work: Path) -> None:
    """All simulated."""
    folder = data / "known-item"
    random = np.random.default_rng(2027)
    with Library(galleries.known_item(data, work)) as library:
        recalls(
            "memory, shifted and scaled", evaluated(library, changed(data, "memory.csv", distortions.shifted))
        )
        recalls("memory, tilted", evaluated(library, changed(data, "memory.csv", distortions.tilted)))
        painted = [
            (
                distortions.with_blobs(
                    *(Image.open(folder / row[column]) for column in ("sketch", "photo")), random
                ),
                folder / row["photo"],
            )
            for row in rows_of(data, "memory.csv")
        ]
        recalls("memory, with three blobs of colour", evaluated(library, painted))
        pairs = changed(data, "traced.csv", distortions.on_page_canvas)
        ranks = evaluated(library, pairs)
        portrait = [(image := Image.open(photo)).height > image.width for _, photo in pairs]
        recalls("traced, on the page's canvas", ranks)
        recalls(
            "  of which portrait targets",
            [rank for rank, is_portrait in zip(ranks, portrait, strict=True) if is_portrait],
        )
        hundred = rows_of(data, "traced.csv")[:100]
        recalls(
            "100 traced",
            evaluated(
                library, [(Image.open(folder / row["sketch"]), folder / row["photo"]) for row in hundred]
            ),
        )
        photos = [
            (photograph(folder / row["sketch"], seed), folder / row["photo"])
            for seed, row in enumerate(hundred)
        ]
        recalls("  the same, photographed on the sheet", evaluated(library, photos))


def options(data: Path, work: Path) -> None:
    """On every fourth sketch."""
    folder = data / "known-item"
    with Library(galleries.known_item(data, work)) as library:
        plain = changed(data, "memory.csv", lambda sketch, _: sketch)[::4]
        recalls("a quarter of memory", evaluated(library, plain))
        strokes = [
            (read_editable(folder / row["sketch"])[0].model_dump_json().encode(), folder / row["photo"])
            for row in rows_of(data, "memory.csv")[::4]
        ]
        recalls("  traced into strokes, as the page sends them", evaluated(library, strokes))
        for option, change in ("mirrored", ImageOps.mirror), ("anywhere", distortions.in_a_corner):
            pairs = [(change(sketch), photo) for sketch, photo in plain]
            recalls(f"  {change.__name__}, by default", evaluated(library, pairs))
            recalls(
                f"  {change.__name__}, with `{option}`", evaluated(library, pairs, Auto(**{option: True}))
            )


def scans(data: Path, work: Path) -> None:
    """The tuning sketches as simulated watermarks, found from redrawn copies."""
    folder = work / "scans"
    random = np.random.default_rng(2027)
    pairs = []
    folder.mkdir(exist_ok=True)
    for number, row in enumerate(rows_of(data, "tune.csv") + rows_of(data, "tune-traced.csv")):
        sketch = Image.open(data / "known-item" / row["sketch"])
        distortions.as_scan(sketch, random).save(folder / f"{number}.jpg", quality=90)
        pairs.append((distortions.redrawn(sketch, random), folder / f"{number}.jpg"))
    with Library(work / "scans.index") as library:
        library.add(folder)
        recalls("simulated scans", evaluated(library, pairs))


def cascade(data: Path, work: Path) -> None:
    """With the cuts in the proportions that they have at a million pictures, and with none."""
    table = data / "known-item/memory.csv"
    as_at_a_million = {
        name: getattr(by_sketch, name)._replace(least=1) for name in ("CANDIDATES", "SHORTLIST")
    }
    with Library(galleries.known_item(data, work)) as library:
        with mock.patch.multiple(by_sketch, **as_at_a_million):
            recalls("memory, cut as at a million", evaluate_known_items(library, table).ranks)
        with mock.patch.multiple(by_sketch, **dict.fromkeys(as_at_a_million, by_sketch.Cut(1, 1))):
            recalls("memory, every picture scored exactly", evaluate_known_items(library, table).ranks)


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


def copies(data: Path, work: Path) -> None:
    def recompressed(image: Image.Image) -> Image.Image:
        image.save(stream := io.BytesIO(), "JPEG", quality=20)
        return Image.open(stream)

    changes = {
        "half the size": lambda image: image.reduce(2),
        "JPEG quality 20": recompressed,
        "mirrored": ImageOps.mirror,
        "cropped to 70% a side, off centre": lambda image: image.crop(
            tuple(np.array(image.size * 2) * (0.05, 0.25, 0.75, 0.95))
        ),
    }
    photos = sorted((data / "known-item/photos").iterdir())[::100]
    with Library(galleries.known_item(data, work)) as library:
        for name, change in changes.items():
            hits = [
                library.search(like=change(Image.open(photo).convert("RGB")), limit=100) for photo in photos
            ]
            recalls(
                f"example {name}",
                [
                    next((hit.rank for hit in found if hit.path == photo), None)
                    for photo, found in zip(photos, hits, strict=True)
                ],
            )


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
    run_parts(sketches, errors, options, scans, cascade, wang, copies, video)
