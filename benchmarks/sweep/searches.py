"""Each kind of search, from Python, through HTTP, on the page and as a command."""

import base64
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Page

from benchmarks import galleries
from benchmarks.browser import FIRST_PAINTED, settle, timed
from benchmarks.common import Server, median_ms
from benchmarks.sweep.cells import INSTANT, MODEL_START, PLAIN_START, RUNS, Feature, command_ms, repeated_ms
from benchmarks.sweep.inputs import Inputs
from sketchfind import Library
from sketchfind.methods.registry import PAPER_PAIRS

Query = dict[str, Any]

_BY_SKETCH = ("auto", "outline", "arp", "idm", "arp-idm")
_BY_EXAMPLE = ("auto", "cs", "sc", "cl", "eh", "dc", *PAPER_PAIRS, "mpeg7", "picturefinder", "random")


def search_features(library: Library, server: Server, page: Page, inputs: Inputs) -> Iterator[Feature]:
    for name, queries in _queries(library, inputs):
        first = queries[0]
        flags = [part for key, value in first.items() for part in (f"--{key}", value)]
        times = {
            "Python": median_ms(lambda query: library.search(**query), queries),
            "HTTP": server.search_ms(map(_as_body, queries)),
            "page": statistics.median([_page_ms(page, query) for query in queries][1:]),
            "CLI": command_ms("search", "--index", library.path, *flags),
        }
        with_model = first.get("method", "auto") == "auto" and set(first) != {"filter"}
        yield Feature(name, times, INSTANT + _decoding_ms(first), MODEL_START if with_model else PLAIN_START)


def _queries(library: Library, inputs: Inputs) -> Iterator[tuple[str, list[Query]]]:
    for method in _BY_SKETCH:
        yield f"sketch, {method}", [{"sketch": path, "method": method} for path in inputs["sketch"]]
    for kind in ("scribble", "scan"):
        yield f"{kind}, auto", [{"sketch": path} for path in inputs[kind]]
    for method in _BY_EXAMPLE:
        yield f"example, {method}", [{"like": path, "method": method} for path in inputs["photo"]]
    yield "panorama, auto", [{"like": path} for path in inputs["panorama"]]
    for method in ("auto", "tags"):
        indexed = galleries.real_pictures(library, RUNS)
        yield f"more like this, {method}", [{"like": each.id, "method": method} for each in indexed]
    yield "words", [{"text": f"{number} dogs"} for number in range(RUNS)]
    for tag in ("rare", "common"):
        yield f"a new filter, {tag}", [{"filter": f"{tag} -x{number}"} for number in range(RUNS)]
    yield "sketch, one common filter", [{"sketch": path, "filter": "common"} for path in inputs["sketch"]]


def _decoding_ms(query: Query) -> float:
    """Pillow's time for the query's file, which no search can be blamed for."""
    files = [each for each in query.values() if isinstance(each, Path) and each.suffix != ".json"]
    return repeated_ms(lambda: [Image.open(each).load() for each in files])


def _as_body(query: Query) -> Query:
    return dict(
        (f"{name}_file", base64.b64encode(value.read_bytes()).decode())
        if isinstance(value, Path)
        else (name, value)
        for name, value in query.items()
    )


def _page_ms(page: Page, query: Query) -> float:
    """From the last thing that the user does to the first new picture painted."""
    _empty(page)
    page.locator("#method").select_option(query.get("method", "auto"), force=True)
    if "sketch" in query and "filter" in query:
        page.locator("#filter").fill(query["filter"])
        page.locator("#filter").press("Enter")
    settle(page)
    if isinstance(file := query.get("sketch") or query.get("like"), Path):
        chooser = page.locator("#sketch-file" if "sketch" in query else "#example-file")
        return timed(page, "change", lambda: chooser.set_input_files(file))[FIRST_PAINTED]
    if "like" in query:
        button = page.locator(".tile .like").nth(int(query["like"], 16) % 4)
        return timed(page, "click", lambda: button.dispatch_event("click"))[FIRST_PAINTED]
    box = page.locator("#words" if "text" in query else "#filter")
    (typed,) = query.values()
    box.fill(f"{typed} -again")  # the server remembers the same words from HTTP's turn
    return timed(page, "keydown", lambda: box.press("Enter"))[FIRST_PAINTED]


def _empty(page: Page) -> None:
    page.locator("#pad").press("Delete")
    page.locator("#remove-example").dispatch_event("click")
    page.locator("#words").fill("")
    page.locator("#filter").fill("")
    page.locator("#filter").press("Enter")
