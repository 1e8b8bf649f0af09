"""Times the page in Chromium against a real server: `python -m benchmarks.page INDEX`."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from sketchfind.arrays import Array

_WINDOW = {"width": 1440, "height": 900}
_STROKES_A_DRAWING = 6
_EVENT_SECONDS = 1 / 120  # as from a pen

# A time is taken in the task after the frame that shows the change. A stroke that changes no visible tile
# counts as painted with the frame after its answer.
_WATCH_STROKES = """() => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => done(performance.now());
        port2.postMessage(0);
    }));
    const results = document.getElementById("results");
    const answered = () => new Promise((done) => new MutationObserver((_, observer) => {
        if (results.ariaBusy === "false") done(observer.disconnect());
    }).observe(results, {attributeFilter: ["aria-busy"]}));
    const pictures = () => [...document.querySelectorAll(".tile img")];
    const measure = async (lifted) => {
        performance.clearResourceTimings();
        const before = new Map(pictures().map((picture) => [picture, picture.src]));
        await answered();
        const loads = pictures()
            .filter((each) => each.src !== before.get(each) && each.getBoundingClientRect().top < innerHeight)
            .map((each) => each.complete || new Promise((done) => each.addEventListener("load", done)));
        const [first, all] = await Promise.all(
            [Promise.race(loads.length ? loads : [0]), Promise.all(loads)].map((each) => each.then(painted)));
        const request = performance.getEntriesByType("resource").find(({name}) => name.endsWith("/search"));
        return {
            "pen-up to request sent": request.startTime - lifted,
            "request to answer (the server)": request.duration,
            "answer to first new picture painted": first - request.responseEnd,
            "pen-up to first new picture painted": first - lifted,
            "pen-up to every visible picture painted": all - lifted,
        };
    };
    window.watchStroke = () => addEventListener(
        "pointerup", (event) => { window.stroke = measure(event.timeStamp); }, {capture: true, once: true});
}"""
_WATCH_FRAMES = """() => {
    const times = window.frameTimes = [];
    const tick = (now) => times === window.frameTimes && times.push(now) && requestAnimationFrame(tick);
    requestAnimationFrame(tick);
}"""
_SCROLL = """async ([pixels, frames]) => {
    for (let frame = 0; frame < frames; frame++) {
        await new Promise(requestAnimationFrame);
        scrollBy(0, pixels);
    }
}"""


@contextmanager
def served_page(index: Path, *options: str, **browser_settings: Any) -> Iterator[Page]:
    """The page of a `sketchfind serve` process, once its first results are there."""
    command = [
        sys.executable,
        "-m",
        "sketchfind",
        "serve",
        "--index",
        str(index),
        "--no-browser",
        "--port",
        "0",
    ]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (address := server.stdout.readline().strip())):
                sys.exit("the server did not start")
            with sync_playwright() as playwright:
                chromium = shutil.which("chromium") or shutil.which("chromium-browser")
                page = playwright.chromium.launch(executable_path=chromium).new_page(**browser_settings)
                page.goto(address)
                settle(page)
                yield page
        finally:
            server.terminate()


def settle(page: Page) -> None:
    expect(page.locator("#results")).to_have_attribute("aria-busy", "false", timeout=120_000)
    page.wait_for_function("() => [...document.images].every((image) => image.complete)")


def draw(page: Page, places: Array) -> None:
    """One stroke, through places from 0 to 1."""
    box = page.locator("#pad").bounding_box()
    assert box
    first, *rest = (places * (box["width"], box["height"]) + (box["x"], box["y"])).tolist()
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
        time.sleep(_EVENT_SECONDS)
    page.mouse.up()


def arc(centre: Any, radii: Any, start: float = 0, stop: float = 360, points: int = 30) -> Array:
    """Part of an ellipse, in degrees clockwise from the right."""
    angles = np.radians(np.linspace(start, stop, points))
    return np.asarray(centre + np.c_[np.cos(angles), np.sin(angles)] * radii)


def _strokes(page: Page, count: int, seed: int) -> Iterator[Array]:
    """Seeded arcs, for which the canvas is cleared now and then."""
    random = np.random.default_rng(seed)
    for number in range(count):
        if number and number % _STROKES_A_DRAWING == 0:
            page.keyboard.press("Delete")
            settle(page)
        start = random.uniform(0, 360)
        yield arc(
            random.uniform(0.3, 0.7, 2), random.uniform(0.05, 0.28, 2), start, start + random.uniform(90, 360)
        )


def _report(what: str, milliseconds: Any) -> None:
    median, high, most = np.percentile(milliseconds, [50, 95, 100])
    print(f"{what:<48}{median:>8.1f}{high:>8.1f}{most:>8.1f}{len(milliseconds):>7}")


@contextmanager
def _frames(page: Page, what: str) -> Iterator[None]:
    page.evaluate(_WATCH_FRAMES)
    yield
    _report(f"frames, {what}", np.diff(page.evaluate("window.frameTimes")))
    page.evaluate("window.frameTimes = null")


def _time_searches(index: Path, strokes: int) -> None:
    with served_page(index, "--read-only", viewport=_WINDOW) as page:
        print(f"{page.inner_text('#count')}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        print(f"{'milliseconds':<48}{'median':>8}{'95%':>8}{'most':>8}{'count':>7}")
        page.evaluate(_WATCH_STROKES)
        timings = []
        for stroke in _strokes(page, strokes, seed=0):
            page.evaluate("watchStroke()")
            draw(page, stroke)
            timings.append(page.evaluate("window.stroke"))
        print(f"The page's note: {page.inner_text('#notes')}")  # says if the model was not used
        for what in timings[0]:
            _report(what, [each[what] for each in timings])

        _time_drawing(page, "drawing without a pause")
        with _frames(page, "scrolling 2,400 pixels a second"):
            page.evaluate(_SCROLL, [40, 300])
        height = page.evaluate("document.documentElement.scrollHeight")
        with _frames(page, "dragging to the last hit"):
            page.evaluate(_SCROLL, [height / 300, 300])
        started = time.perf_counter()
        expect(page.locator(".tile img").last).to_be_visible(timeout=60_000)
        _report("then, until the last hit shows", [1000 * (time.perf_counter() - started)])


def _time_during_indexing(photos: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        served_page(Path(folder) / "index", str(photos), "--no-model", viewport=_WINDOW) as page,
    ):
        page.locator(".tile").first.wait_for(timeout=120_000)
        _time_drawing(page, "drawing during indexing")
        if page.locator("#indexing").is_hidden():
            print("indexing ended before the drawing did: name a larger folder")


def _time_drawing(page: Page, what: str) -> None:
    with _frames(page, what):
        for stroke in _strokes(page, 3 * _STROKES_A_DRAWING, seed=1):
            draw(page, stroke)
    settle(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--strokes", type=int, default=48)
    parser.add_argument("--photos", type=Path, help="also draw while these go into a temporary index")
    arguments = parser.parse_args()
    _time_searches(arguments.index, arguments.strokes)
    if arguments.photos:
        _time_during_indexing(arguments.photos)


if __name__ == "__main__":
    main()
