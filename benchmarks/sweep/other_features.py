"""The features whose time does not depend on the size of the library."""

import json
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import av
import httpx
from PIL import Image

from benchmarks.browser import opened
from benchmarks.common import median_ms, serving, started
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.timing import INSTANT, RUNS, Row, command_ms, once_ms, repeated_ms
from sketchfind import Library, mpeg7
from sketchfind.ink.sheet import write_sheet
from sketchfind.study.creation import create_study
from sketchfind.study.design import Design

_DESCRIBING = 18 / (481 * 321)  # milliseconds a pixel: a third of the reference software's
_PLAY_SPEEDS = 5
_NEXT_TRIAL = """async () => {
    const tile = document.querySelector(".tile");
    const clicked = performance.now();
    tile.click();
    while (tile.isConnected) await new Promise(requestAnimationFrame);
    return performance.now() - clicked;
}"""


def other_features(data: Path, inputs: Inputs, folder: Path) -> Iterator[Row]:
    yield Row("--help", {"CLI": command_ms("--help")})
    for kind in ("photo", "panorama"):
        width, height = Image.open(inputs[kind][0]).size
        times = {
            "Python": median_ms(mpeg7.describe, inputs[kind][:RUNS]),
            "CLI": command_ms("describe", inputs[kind][0]),
        }
        yield Row(f"describe a {kind}", times, max(INSTANT, _DESCRIBING * width * height))
    yield from _indexing(data, folder)
    yield from _viewing(data, inputs, folder)
    yield from _study(Library(folder / "formats.index"), folder / "study")


def _indexing(data: Path, folder: Path) -> Iterator[Row]:
    play_ms = sum(av.open(path).duration / 1000 for path in (data / "video").iterdir())
    pictures = len(json.loads((data / "formats/expected.json").read_text(encoding="utf-8")))
    for name, work in ("formats", pictures * INSTANT), ("video", play_ms / _PLAY_SPEEDS):
        with Library(folder / f"{name}.index") as library:
            for action, should in ("index", work), ("re-scan", INSTANT):
                times = {
                    "Python": once_ms(lambda library=library, name=name: library.add(data / name)),
                    "CLI": command_ms("index", data / name, "--index", folder / f"other-{name}.index"),
                }
                yield Row(f"{action} the sample {name}", times, should)


def _viewing(data: Path, inputs: Inputs, folder: Path) -> Iterator[Row]:
    with Library(folder / "video.index") as library:
        library.add(data / "camera")
        photo, moment = (library.search(filter=f"kind:{kind}")[0] for kind in ("photo", "video"))
        sketches = [(path, {"sketch": _strokes(path)}) for path in inputs["scribble"][:RUNS]]
        with serving(library.path, "--no-model") as server:
            time.sleep(3)  # until it has looked through its folders and readied the rarer methods
            for name, hit in ("a camera photo", photo), ("a moment of a clip", moment):
                times = {"HTTP": repeated_ms(lambda hit=hit: server.ask(f"pictures/{hit.id}/large"))}
                yield Row(f"{name}, large", times, 2 * INSTANT)
            times = {
                "Python": median_ms(lambda each: library.explain(photo.id, each[0]), sketches),
                "HTTP": median_ms(
                    lambda each: server.ask(f"pictures/{photo.id}/explanation", each[1]), sketches
                ),
            }
            yield Row("why this one, for a scribble", times)
            times = {
                "Python": repeated_ms(lambda: write_sheet(folder / "sheet.pdf")),
                "HTTP": repeated_ms(lambda: server.ask("sheet")),
                "CLI": command_ms("paper", folder / "sheet.pdf"),
            }
            yield Row("paper", times)


def _strokes(path: Path) -> object:
    return json.loads(path.read_text(encoding="utf-8"))


def _study(library: Library, folder: Path) -> Iterator[Row]:
    """With a program and a browser as the participants."""
    create_study(folder, library, Design(trials=60))
    with (
        started("study", "serve", folder) as server,
        httpx.Client(base_url=server.url.partition("?")[0], trust_env=False) as client,
    ):
        client.get(server.url)  # for the secret's cookie
        for _ in range(10):
            joined = client.post("api/participants", json={"consent": True, "simulated": True})
            client.headers["X-Participant"] = joined.json()["code"]
            client.put("api/screening", json={"readings": [""] * 6})
            answer_ms = median_ms(
                lambda trial: client.put(
                    f"api/answers/{trial}", json={"place": trial % 8, "milliseconds": 1}
                ).raise_for_status(),
                range(1, 51),
            )
        with opened(server.url, ready="h1") as page:
            page.get_by_text("Already started").click()
            page.get_by_label("Your code").fill(client.headers["X-Participant"])
            page.get_by_role("button", name="Resume").click()
            page_times = []
            for _ in range(RUNS):
                page.locator(".board:enabled").wait_for()
                page_times.append(page.evaluate(_NEXT_TRIAL))
    yield Row("study, an answer", {"HTTP": answer_ms, "page": statistics.median(page_times[1:])})
    for command in ("report", "export"):
        yield Row(f"study {command}, 500 answers", {"CLI": command_ms("study", command, folder)}, 5 * INSTANT)
