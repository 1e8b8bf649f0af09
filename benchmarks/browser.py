"""Drives and times the page in Chromium."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from playwright.sync_api import Page, sync_playwright

from sketchfind.arrays import Array

FIRST_PAINTED = "to first new picture painted"
MOST_OF_A_STROKE = 0.8

_WINDOW = {"width": 1440, "height": 900}
_EVENT_SECONDS = 1 / 120  # as from a pen

# A time is taken in the task after the frame that shows the change. An action that changes no visible tile
# counts as painted with the frame after its answer.
_PAINTS = """
    const painted = () => new Promise((done) => requestAnimationFrame(() => {
        const {port1, port2} = new MessageChannel();
        port1.onmessage = () => done(performance.now());
        port2.postMessage(0);
    }));
    const pictures = () => [...document.querySelectorAll(".tile img")];
    const sources = () => new Map(pictures().map((picture) => [picture, picture.src]));
    const firstAndAllPainted = (before) => {
        const loads = pictures()
            .filter((each) => each.src !== before.get(each) && each.getBoundingClientRect().top < innerHeight)
            .map((each) => each.complete || new Promise((done) => each.addEventListener("load", done)));
        return Promise.all(
            [Promise.race(loads.length ? loads : [0]), Promise.all(loads)].map((each) => each.then(painted)));
    };
"""
_WATCH = """(type) => {PAINTS
    const results = document.getElementById("results");
    const answered = () => new Promise((done) => new MutationObserver((_, observer) => {
        if (results.ariaBusy === "false") done(observer.disconnect());
    }).observe(results, {attributeFilter: ["aria-busy"]}));
    const measure = async (acted) => {
        performance.clearResourceTimings();
        const before = sources();
        await answered();
        const [first, all] = await firstAndAllPainted(before);
        const request = performance.getEntriesByType("resource").find(({name}) => name.endsWith("/search"));
        return {
            "to request sent": request.startTime - acted,
            "request to answer (the server)": request.duration,
            "answer to first new picture painted": first - request.responseEnd,
            "to first new picture painted": first - acted,
            "to every visible picture painted": all - acted,
        };
    };
    addEventListener(type, (event) => { window.timing = measure(event.timeStamp); }, {capture: true, once: true});
}""".replace("PAINTS", _PAINTS)
# Notes each search with the length of what it had of the drawing, and when its answer was painted.
_WATCH_STROKES = """() => {PAINTS
    const lengthOf = ({points}) => points.slice(1).reduce(
        (sum, [x, y], at) => sum + Math.hypot(x - points[at][0], y - points[at][1]), 0);
    const [send, dispatch] = [fetch, EventTarget.prototype.dispatchEvent];
    window.fetch = async (url, settings) => {
        const response = await send(url, settings);
        if (!url.endsWith("/search") || !response.ok || JSON.parse(settings.body).listing) return response;
        const [answer, before] = [await response.json(), sources()];
        const stroke = JSON.parse(settings.body).sketch?.strokes.at(-1);
        const paint = new Promise((done) => setTimeout(done)).then(() => firstAndAllPainted(before));
        window.searches?.push(paint.then(([first, all]) => ({length: stroke ? lengthOf(stroke) : 0, first, all})));
        return Object.assign(response, {json: async () => answer});
    };
    EventTarget.prototype.dispatchEvent = function (event) {
        return (event.type === "progress" && !window.previews) || dispatch.call(this, event);
    };
    addEventListener("pointerup", (event) => { window.liftedAt = event.timeStamp; }, {capture: true});
}""".replace("PAINTS", _PAINTS)
_LAST_HIT = """async () => {
    const started = performance.now();
    scrollTo(0, document.documentElement.scrollHeight);
    const isShown = () => document.querySelector(".tile:last-child img[class]")?.getBoundingClientRect().top > 0;
    do await new Promise(requestAnimationFrame);
    while (!isShown());
    return performance.now() - started;
}"""


@contextmanager
def opened(url: str, *, ready: str = "#results[aria-busy=false]", **settings: Any) -> Iterator[Page]:
    """The page, once it has the element `ready`."""
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            **{"viewport": _WINDOW} | settings
        )
        page.set_default_timeout(120_000)
        page.goto(url)
        page.locator(ready).wait_for()
        yield page


def timed(page: Page, event: str, act: Callable[[], object]) -> dict[str, float]:
    """Milliseconds from the next event of this type, which `act` causes, to each step of the search."""
    page.evaluate(_WATCH, event)
    act()
    return page.evaluate("window.timing")


def watch_strokes(page: Page) -> None:
    page.evaluate(_WATCH_STROKES)


def timed_stroke(page: Page, act: Callable[[], object], *, previews: bool) -> dict[str, float]:
    """Milliseconds from pen-up to painted results, after `watch_strokes`. Results that came earlier count as 0."""
    page.evaluate("(previews) => Object.assign(window, {previews, searches: []}) && 0", previews)
    act()
    settle(page)
    searches, lifted = page.evaluate("async () => [await Promise.all(searches), liftedAt]")
    final = searches[-1]
    early = next(each for each in searches if each["length"] >= MOST_OF_A_STROKE * final["length"])
    return {
        f"{MOST_OF_A_STROKE:.0%} or more of the stroke, first picture": max(0, early["first"] - lifted),
        "final results, first picture": max(0, final["first"] - lifted),
        "final results, every visible picture": max(0, final["all"] - lifted),
    }


def last_hit_ms(page: Page) -> float:
    """From a jump to the end of the results until their last picture shows."""
    return page.evaluate(_LAST_HIT)


def settle(page: Page) -> None:
    page.wait_for_function(
        """() => document.querySelector("#results[aria-busy=false]")
            && [...document.images].every((image) => image.complete)"""
    )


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


def draw_by_hand(page: Page, places: Array, seconds: float, *, slowing: bool) -> None:
    """One stroke in real time, lifted as soon as it ends.

    With `slowing`, its speed is the minimum-jerk bell of a hand's movement (Flash and Hogan, 1985).
    """
    box = page.locator("#pad").bounding_box()
    assert box
    points = places * (box["width"], box["height"]) + (box["x"], box["y"])
    page.mouse.move(*points[0])
    page.mouse.down()
    started, part = time.perf_counter(), 0.0
    while part < 1:
        time.sleep(_EVENT_SECONDS)
        part = min((time.perf_counter() - started) / seconds, 1)
        way = 10 * part**3 - 15 * part**4 + 6 * part**5 if slowing else part
        page.mouse.move(*(np.interp(way, np.linspace(0, 1, len(points)), axis) for axis in points.T))
    page.mouse.up()


def arc(centre: Any, radii: Any, start: float = 0, stop: float = 360, points: int = 30) -> Array:
    """Part of an ellipse, in degrees clockwise from the right."""
    angles = np.radians(np.linspace(start, stop, points))
    return np.asarray(centre + np.c_[np.cos(angles), np.sin(angles)] * radii)
