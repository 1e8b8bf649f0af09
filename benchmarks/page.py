"""Times the page in Chromium against a real server: `python -m benchmarks.page INDEX`.

The baseline for pen-up is the same page without its searches during a stroke. Strokes that slow down before
they end favour the page, which searches at that moment; strokes at an even speed give it no such sign.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.browser import (
    arc,
    draw,
    draw_by_hand,
    last_hit_ms,
    opened,
    settle,
    timed_stroke,
    watch_strokes,
)
from benchmarks.common import serving
from sketchfind.arrays import Array

_STROKES_A_DRAWING = 6
_STROKE_SECONDS = 0.4, 1.0
_KINDS = {  # whether the page searches during the stroke, and whether the stroke slows down
    "Baseline: no search while the pen is down": (False, True),
    "Strokes that slow down at their end": (True, True),
    "Strokes at an even speed": (True, False),
}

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
    print(f"{what:<52}{median:>8.1f}{high:>8.1f}{most:>8.1f}{len(milliseconds):>7}")


@contextmanager
def _frames(page: Page, what: str) -> Iterator[None]:
    page.evaluate(_WATCH_FRAMES)
    yield
    _report(f"frames, {what}", np.diff(page.evaluate("window.frameTimes")))
    page.evaluate("window.frameTimes = null")


def _time_pen_up(page: Page, count: int) -> None:
    """The kinds of stroke are shuffled, so that warm caches and the machine's load favour none."""
    watch_strokes(page)
    trials = [(title, seconds) for title in _KINDS for seconds in np.linspace(*_STROKE_SECONDS, count)]
    np.random.default_rng(0).shuffle(trials)
    timings: dict[str, list[dict[str, float]]] = {title: [] for title in _KINDS}
    for stroke, (title, seconds) in zip(_strokes(page, len(trials), seed=0), trials, strict=True):
        previews, slowing = _KINDS[title]
        act = partial(draw_by_hand, page, stroke, seconds, slowing=slowing)
        timings[title].append(timed_stroke(page, act, previews=previews))
    print(f"The page's note: {page.inner_text('#notes') or 'none'}")  # says if the model was not used
    for title, found in timings.items():
        print(f"{title}; from pen-up to")
        for what in found[0]:
            _report(f"  {what}", [each[what] for each in found])


def _time_searches(index: Path, strokes: int) -> None:
    with serving(index) as server, opened(server.url) as page:
        print(f"{page.inner_text('#count')}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
        print(f"{'milliseconds':<52}{'median':>8}{'95%':>8}{'most':>8}{'count':>7}")
        draw(page, arc((0.5, 0.5), (0.2, 0.2)))  # waits for the model to load
        settle(page)
        page.keyboard.press("Delete")
        settle(page)
        _time_pen_up(page, strokes)
        _time_drawing(page, "drawing without a pause")
        with _frames(page, "scrolling 2,400 pixels a second"):
            page.evaluate(_SCROLL, [40, 120])
        height = page.evaluate("document.documentElement.scrollHeight")
        with _frames(page, "dragging to the last hit"):
            page.evaluate(_SCROLL, [height / 120, 120])
        _report("then, until the last hit shows", [last_hit_ms(page)])


def _time_during_indexing(photos: Path) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder) / "index", photos, "--no-model") as server,
        opened(server.url) as page,
    ):
        page.locator(".tile").first.wait_for(timeout=120_000)
        _time_drawing(page, "drawing during indexing")
        if page.locator("#indexing").is_hidden():
            print("indexing ended before the drawing did: name a larger folder")


def _time_drawing(page: Page, what: str) -> None:
    with _frames(page, what):
        for stroke in _strokes(page, _STROKES_A_DRAWING, seed=1):
            draw(page, stroke)
    settle(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--strokes", type=int, default=12, help="of each kind")
    parser.add_argument("--photos", type=Path, help="also draw while these go into a temporary index")
    arguments = parser.parse_args()
    _time_searches(arguments.index, arguments.strokes)
    if arguments.photos:
        _time_during_indexing(arguments.photos)


if __name__ == "__main__":
    main()
