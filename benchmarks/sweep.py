"""python -m benchmarks.sweep DATA WORK: each feature through each interface, at three sizes of library.

Times are milliseconds: the median of three after a warm-up, and for the command line one whole process. The
last lines rank the cells by what an interface adds to the work itself. `benchmarks.page` times the page.
"""

import base64
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from benchmarks import galleries
from benchmarks.common import COMMAND, Server, median_ms, run_parts, seconds, serving
from sketchfind import Library, mpeg7
from sketchfind.evaluation.known_item import evaluate_known_items
from sketchfind.ink.drawing import Drawing, Stroke
from sketchfind.ink.sheet import write_sheet
from sketchfind.reports.spreadsheets import write_csv

SIZES = (100, 25_000, 250_000)
_RUNS = 4

Cell = dict[str, float]


def awkward_inputs(data: Path, folder: Path) -> dict[str, list[Path]]:
    """Several of each kind, so that no cache answers. Nothing was tuned on them."""
    random = np.random.default_rng(9)
    made = {}
    for number in range(_RUNS):
        walks = (random.uniform(0, 600, 2) + random.normal(0, 9, (100, 2)).cumsum(axis=0) for _ in range(200))
        scribble = Drawing(
            width=800, height=600, strokes=[Stroke(points=each.round(1).tolist()) for each in walks]
        )
        (folder / f"scribble{number}").write_text(scribble.model_dump_json())
        sketch = Image.open(
            shutil.copy(
                data / f"known-item/sketches/memory-{50 * number:04d}.png", folder / f"sketch{number}"
            )
        )
        grain = (
            random.normal(0, 5, (4000, 4000))
            + np.asarray(sketch.convert("L").resize((4000, 4000))) * 0.7
            + 40
        )
        Image.fromarray(grain.astype(np.uint8)).save(folder / f"scan{number}", "JPEG", quality=85)
        Image.open(data / f"wang/{100 * number}.jpg").resize((12000, 2000)).save(
            folder / f"panorama{number}", "JPEG"
        )
        shutil.copy(data / f"wang/{100 * number + 1}.jpg", folder / f"photo{number}")
        for kind in ("scribble", "sketch", "scan", "panorama", "photo"):
            made.setdefault(kind, []).append(folder / f"{kind}{number}")
    return made | {"twenty": sorted((data / "known-item/sketches").glob("memory-09[01]?.png"))}


def searches(inputs: dict[str, list[Path]]) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    for method in ("auto", "outline", "arp", "idm", "arp-idm"):
        yield f"sketch, {method}", [{"sketch": path, "method": method} for path in inputs["sketch"]]
    for kind in ("scribble", "scan"):
        yield f"{kind}, auto", [{"sketch": path} for path in inputs[kind]]
    for method in ("auto", "cs", "sc", "cl", "eh", "dc", "eh+cs", "mpeg7", "picturefinder", "random"):
        yield f"example, {method}", [{"like": path, "method": method} for path in inputs["photo"]]
    yield "panorama, auto", [{"like": path} for path in inputs["panorama"]]
    yield "words", [{"text": f"{number} dogs"} for number in range(_RUNS)]
    for tag in ("rare", "common"):
        yield f"a new filter, {tag}", [{"filter": f"{tag} -x{number}"} for number in range(_RUNS)]
    yield (
        "sketch, the same common filter",
        [{"sketch": path, "filter": "common"} for path in inputs["sketch"]],
    )


def command_ms(*arguments: object) -> float:
    return 1000 * seconds(
        lambda: subprocess.run([*COMMAND, *map(str, arguments)], check=True, capture_output=True)
    )


def search_cell(library: Library, server: Server, queries: list[dict[str, Any]]) -> Cell:
    def as_body(query: dict[str, Any]) -> dict[str, Any]:
        files = {
            f"{name}_file": base64.b64encode(path.read_bytes()).decode()
            for name, path in query.items()
            if isinstance(path, Path)
        }
        return {name: value for name, value in query.items() if not isinstance(value, Path)} | files

    flags = [part for name, value in queries[0].items() for part in (f"--{name}", value)]
    return {
        "Python": median_ms(lambda query: library.search(**query), queries),
        "HTTP": server.search_ms(map(as_body, queries)),
        "CLI": command_ms("search", "--index", library.path, *flags),
    }


def repeated_ms(work: Callable[[], object]) -> float:
    return median_ms(lambda _: work(), range(_RUNS))


def library_cells(index: Path, inputs: dict[str, list[Path]], folder: Path) -> Iterator[tuple[str, Cell]]:
    with Library(index) as library, serving(index) as server:
        for name, queries in searches(inputs):
            yield name, search_cell(library, server, queries)
        (hit,) = galleries.real_pictures(library, 1)
        yield (
            "thumbnail",
            {
                "Python": repeated_ms(lambda: library.thumbnail(hit.id)),
                "HTTP": repeated_ms(lambda: server.ask(f"pictures/{hit.id}/thumbnail")),
            },
        )
        yield (
            "info",
            {
                "Python": repeated_ms(lambda: Library(index).info()),
                "CLI": command_ms("info", "--index", index),
            },
        )
        write_csv(
            table := folder / "queries.csv",
            ["sketch", "photo"],
            [(str(path), str(hit.path)) for path in inputs["twenty"]],
        )
        yield (
            "evaluate, 20 sketches",
            {
                "Python": 1000 * seconds(lambda: evaluate_known_items(library, table)),
                "CLI": command_ms("evaluate", table, "--index", index),
            },
        )
        if len(library) <= 25_000:  # a larger one has no thumbnails for most of its made-up pictures
            study = folder / f"study-{index.name}"
            yield (
                "study create, 20 queries",
                {
                    "CLI": command_ms(
                        "study", "create", study, "--queries", 20, "--trials", 20, "--index", index
                    )
                },
            )


def other_cells(data: Path, inputs: dict[str, list[Path]], folder: Path) -> Iterator[tuple[str, Cell]]:
    yield "--help", {"CLI": command_ms("--help")}
    for kind in ("photo", "panorama"):
        yield (
            f"describe a {kind}",
            {
                "Python": median_ms(mpeg7.describe, inputs[kind]),
                "CLI": command_ms("describe", inputs[kind][0]),
            },
        )
    yield (
        "paper",
        {
            "Python": repeated_ms(lambda: write_sheet(folder / "a.pdf")),
            "CLI": command_ms("paper", folder / "a.pdf"),
        },
    )
    indexes = (folder / f"{number}.index" for number in count())
    for name, source in ("the sample formats", data / "formats"), ("two clips", data / "video"):
        library = Library(next(indexes))
        other = next(indexes)
        for action in ("index", "re-scan"):
            in_python = 1000 * seconds(lambda library=library, source=source: library.add(source))
            yield (
                f"{action} {name}",
                {"Python": in_python, "CLI": command_ms("index", source, "--index", other)},
            )


def sweep(data: Path, work: Path) -> None:
    gaps = []

    def show(title: str, cells: Iterator[tuple[str, Cell]]) -> None:
        print(f"\n{title:<36}{'Python':>9}{'HTTP':>9}{'CLI':>9}")
        for name, cell in cells:
            print(
                f"{name:<36}",
                *(f"{cell[way]:8.1f}" if way in cell else " " * 8 for way in ("Python", "HTTP", "CLI")),
                flush=True,
            )
            gaps.extend(
                (cell[way] - cell["Python"], way, f"{name}; {title}") for way in cell if "Python" in cell
            )

    with tempfile.TemporaryDirectory(dir=work) as name:
        inputs = awkward_inputs(data, folder := Path(name))
        for size in SIZES:
            show(f"{size:,} pictures", library_cells(galleries.enlarged(data, work, size), inputs, folder))
        show("any library", other_cells(data, inputs, folder))
    for way in ("HTTP", "CLI"):
        print(f"\nThe most that {way} adds:")
        for gap, _, name in sorted((each for each in gaps if each[1] == way), reverse=True)[:3]:
            print(f"{gap:8.0f}  {name}")


if __name__ == "__main__":
    run_parts(sweep)
