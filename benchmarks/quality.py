"""python -m benchmarks.quality DATA WORK: the reported figures of search by sketch, labels and words.

Nothing may be fitted or chosen on these. `python -m fitting` prints the same figures for the tuning files.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any
from unittest import mock

import numpy as np
from PIL import Image, ImageOps

from benchmarks import distortions, galleries
from benchmarks.common import report, run_parts
from benchmarks.sheet_photos import photograph
from sketchfind import Arp, Auto, Library, Method, evaluate
from sketchfind.files.tables import read_table
from sketchfind.ink.read import read_editable
from sketchfind.methods.auto import cascade
from sketchfind.methods.auto.scoring import TIERS
from sketchfind.methods.auto.term import Term

SCENES, LABELS = "scenes/memory.csv", "scenes/labels.jsonl"
THINGS, TRACED = "known-item/memory.csv", "known-item/traced.csv"
Queries = list[dict[str, Any]]


def recalls(
    name: str, library: Library, queries: Path | Queries, method: Method | str = "auto", **options: Any
) -> None:
    figures = evaluate(library, queries, method, **options).settings[0]
    shares = "  ".join(f"@{cut} {100 * figures[f'recall@{cut}']:5.1f}" for cut in (1, 10, 100))
    report(name, f"{shares}  of {len(figures['ranks'])}  {figures['median_ms']:.0f} ms")


def drawn(data: Path, table: str) -> Queries:
    folder = (data / table).parent
    return [
        {"sketch": Image.open(folder / row["sketch"]).convert("RGB"), "photo": folder / row["photo"]}
        for row in read_table(data / table, ["sketch", "photo"])
    ]


def changed(queries: Queries, change: Callable[[Image.Image, np.random.Generator], Any]) -> Queries:
    random = np.random.default_rng(2027)
    return [each | {"sketch": change(each["sketch"], random)} for each in queries]


def _as_strokes(sketch: Image.Image, _random: np.random.Generator) -> Any:
    return read_editable(sketch)[0]


def _gallery(data: Path, work: Path, table: str, methods: Sequence[str] = ()) -> Library:
    return Library(galleries.indexed(data, work, table.partition("/")[0], methods))


def default(data: Path, work: Path) -> None:
    for table in SCENES, THINGS, TRACED:
        with _gallery(data, work, table) as library:
            recalls(table, library, data / table)
            if table == THINGS:
                recalls("  with the class name as words", library, data / table, columns=["words"])
            if table == SCENES:
                recalls("  as the page's strokes", library, changed(drawn(data, table), _as_strokes))


def labels(data: Path, work: Path) -> None:
    lines = [json.loads(line) for line in (data / LABELS).read_text(encoding="utf-8").splitlines()]
    named = [
        {
            "words": "a photo of " + " and ".join(f"a {each['text']}" for each in line["sketch"]["labels"]),
            "photo": (data / LABELS).parent / line["photo"],
        }
        for line in lines
    ]
    with _gallery(data, work, LABELS) as library:
        recalls("the labels' names as plain words", library, named)
        for parts in ["sketch"], ["words"], ["sketch", "words"]:
            recalls(f"{LABELS}, {' and '.join(parts)}", library, data / LABELS, parts=parts)


def others(data: Path, work: Path) -> None:
    """The papers' methods, and those that the sketch paper compares with."""
    names = ("eh", "cl", "picturefinder", "hog", "tensor", "arp", "idm", "arp-idm", "outline")
    for table in SCENES, THINGS, TRACED:
        with _gallery(data, work, table, ["hog", "tensor"]) as library:
            for method in names:
                recalls(f"{table}, {method}", library, data / table, method)
            recalls(f"{table}, arp on raw counts", library, data / table, Arp(counts="raw"))


def embedding(data: Path, work: Path) -> None:
    for table in SCENES, THINGS, TRACED:
        with _gallery(data, work, table, ["embedding"]) as library:
            recalls(f"{table}, embedding", library, data / table, "embedding")
    with _gallery(data, work, LABELS) as library:
        recalls(f"{LABELS}, words, embedding", library, data / LABELS, "embedding", parts=["words"])


def errors(data: Path, work: Path) -> None:
    """All simulated."""
    things, traced = drawn(data, THINGS), drawn(data, TRACED)
    random = np.random.default_rng(2027)
    with _gallery(data, work, THINGS) as library:
        recalls("things, shifted and scaled", library, changed(things, distortions.shifted))
        recalls("things, tilted", library, changed(things, distortions.tilted))
        painted = [
            each | {"sketch": distortions.with_blobs(each["sketch"], Image.open(each["photo"]), random)}
            for each in things
        ]
        recalls("things, with three blobs of colour", library, painted)
        on_canvas = changed(traced, distortions.on_page_canvas)
        recalls("traced, on the page's canvas", library, on_canvas)
        portraits = [each for each in on_canvas if np.less(*Image.open(each["photo"]).size)]
        recalls("  of which portrait targets", library, portraits)
        rows = read_table(data / TRACED, ["sketch", "photo"])[:100]
        photos = [
            each | {"sketch": photograph((data / TRACED).parent / row["sketch"], seed)}
            for seed, (each, row) in enumerate(zip(traced, rows, strict=False))
        ]
        recalls("100 traced", library, traced[:100])
        recalls("  photographed on the sheet", library, photos)


def options(data: Path, work: Path) -> None:
    things = drawn(data, THINGS)
    with _gallery(data, work, THINGS) as library:
        for option, change in ("mirrored", ImageOps.mirror), ("anywhere", distortions.in_a_corner):
            queries = changed(things, lambda sketch, _, change=change: change(sketch))
            recalls(f"things, {change.__name__}, by default", library, queries)
            recalls(f"  with `{option}`", library, queries, Auto(**{option: True}))


def circled(data: Path, work: Path) -> None:
    """A thing at half size beside another, and how many of the top ten are of its class."""
    folder = data / "known-item"
    kinds = {folder / row["file"]: row["tags"] for row in read_table(folder / "tags.csv", ["file", "tags"])}
    corners = [[400, 190], [800, 190], [800, 610], [400, 610], [400, 200]]
    ring = {"tool": "focus", "width": 20, "points": corners}

    def placed(query: dict[str, Any], left: int) -> list[dict[str, Any]]:
        drawing = read_editable(query["sketch"])[0]
        scale = 400 / max(drawing.width, drawing.height)
        return [
            {"points": [[left + x * scale, 200 + y * scale] for x, y, *_ in stroke.points]}
            for stroke in drawing.strokes
        ]

    things = drawn(data, THINGS)[::9]
    found: dict[str, list[int]] = {"alone": [], "beside another thing": [], "circled there": []}
    with _gallery(data, work, THINGS) as library:
        for thing, other in zip(things, np.roll(things, len(things) // 2), strict=True):
            own, both = placed(thing, 400), placed(thing, 400) + placed(other, 0)
            for counts, strokes in zip(found.values(), (own, both, [*both, ring]), strict=True):
                hits = library.search({"width": 800, "height": 800, "strokes": strokes}, limit=10)
                counts.append(sum(kinds.get(hit.path) == kinds[thing["photo"]] for hit in hits))
    for name, counts in found.items():
        report(f"a thing {name}", f"{np.mean(counts):.1f} of the top ten are of its kind")


def meanwhile(data: Path, work: Path) -> None:
    """While an index catches up: after the quick pass, and before an index of 0.1 has its regions."""
    with Library(work / "scenes-quick.index") as library:
        stop = Event()
        if not len(library):
            library.add(
                data / "scenes/photos", stop=stop, progress=lambda at: at.stage == "refining" and stop.set()
            )
        recalls(f"{SCENES}, after the quick pass", library, data / SCENES)
        recalls(f"{LABELS}, after the quick pass", library, data / LABELS)
        recalls("  its words alone", library, data / LABELS, parts=["words"])
    with _gallery(data, work, SCENES) as library, mock.patch.dict(TIERS):
        del TIERS["regions"]
        recalls(f"{SCENES}, without regions", library, data / SCENES)
        recalls(f"{LABELS}, without regions", library, data / LABELS)


def cuts(data: Path, work: Path) -> None:
    """With the cascade's cuts in the proportions that they have at a million pictures, and with none."""
    at_a_million = {name: getattr(cascade, name)._replace(least=1) for name in ("CANDIDATES", "SHORTLIST")}
    for table, step in (SCENES, 1), (THINGS, 4):
        queries = drawn(data, table)[::step]
        with _gallery(data, work, table) as library:
            recalls(f"{table}, every {step}", library, queries)
            with mock.patch.multiple(cascade, **at_a_million), mock.patch.object(Term, "shortlist", 1):
                recalls("  cut as at a million", library, queries)
            with mock.patch.object(cascade, "SHORTLIST", cascade.Cut(1, 1)):
                recalls("  every picture scored exactly", library, queries)


if __name__ == "__main__":
    run_parts(default, labels, others, embedding, errors, options, circled, meanwhile, cuts)
