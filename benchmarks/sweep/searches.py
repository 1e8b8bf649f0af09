"""Each kind of search, from Python, through HTTP, on the page and as a command."""

import base64
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks import galleries
from benchmarks.browser import FIRST_PAINTED, settle, timed
from benchmarks.common import Server, median_ms
from benchmarks.sweep.inputs import VARIANTS, Inputs
from benchmarks.sweep.timing import RUNS, Row, command_ms
from sketchfind import Library

Query = dict[str, Any]

_BY_SKETCH = ("outline", "arp", "idm", "arp-idm")
_BY_EXAMPLE = ("cs", "dc", "eh+cs", "mpeg7", "picturefinder")


def search_features(library: Library, server: Server, page: Page, inputs: Inputs) -> Iterator[Row]:
    for name, queries in _queries(library, inputs):
        times = {
            "Python": median_ms(lambda query: library.search(**query), queries[:RUNS]),
            "HTTP": server.search_ms(map(_as_body, queries[:RUNS])),
            "CLI": command_ms("search", "--index", library.path, *_as_flags(queries[0])),
        }
        # The page always stacks and has no choice of order, and another method changes only the server's part.
        if not queries[0].keys() & {"method", "sort", "stack"}:
            times["page"] = statistics.median([_page_ms(page, query) for query in queries[RUNS:]][1:])
        yield Row(name, times)


def _queries(library: Library, inputs: Inputs) -> Iterator[tuple[str, list[Query]]]:
    """Each kind in all its variants. On the page, the last part of a query is the one that is timed."""

    def each(part: str, values: list[Any], **others: Any) -> list[Query]:
        return [others | {part: value} for value in values]

    ids = [picture.id for picture in galleries.real_pictures(library, VARIANTS + 3)]
    numbers = range(VARIANTS)
    for kind in ("sketch", "scene", "labels", "scribble", "scan"):
        yield kind, each("sketch", inputs[kind])
    yield "words", each("text", [f"{number} dogs" for number in numbers])
    yield "words, with one pushed down", each("text", [f"{number} cats -sofa" for number in numbers])
    for kind in ("photo", "panorama"):
        yield f"{kind} as the example", each("like", inputs[kind])
    yield "more like this", each("like", ids[:VARIANTS])
    yield "three examples, and not this", [{"like": ids[n : n + 3], "unlike": ids[n + 3]} for n in numbers]
    for tag in ("rare", "common"):
        yield f"a new filter, {tag}", each("filter", [f"{tag} -x{number}" for number in numbers])
    yield "sketch, one common filter", each("sketch", inputs["filtered"], filter="common")
    yield "sketch, stacked", each("sketch", inputs["stacked"], stack=True)
    yield "sketch, newest first", each("sketch", inputs["sorted"], sort="newest")
    yield (
        "a new filter, stacked, oldest first",
        each("filter", [f"-y{n}" for n in numbers], stack=True, sort="oldest"),
    )
    for method in _BY_SKETCH:
        yield f"sketch, {method}", each("sketch", inputs["sketch"], method=method)
    for method in _BY_EXAMPLE:
        yield f"photo as the example, {method}", each("like", inputs["photo"], method=method)
    yield "more like this, tags", each("like", ids[:VARIANTS], method="tags")


def _values(query: Query) -> Iterator[tuple[str, Any]]:
    return (
        (part, each)
        for part, value in query.items()
        for each in (value if isinstance(value, list) else [value])
    )


def _as_flags(query: Query) -> list[str]:
    return [f"--{part}" if value is True else f"--{part}={value}" for part, value in _values(query)]


def _as_body(query: Query) -> Query:
    return dict(
        (f"{name}_file", base64.b64encode(value.read_bytes()).decode())
        if isinstance(value, Path)
        else (name, value)
        for name, value in query.items()
    )


def _page_ms(page: Page, query: Query) -> float:
    """From the last thing that the user does to the first new picture painted."""
    start_afresh(page)
    for part, value in _values(query):
        milliseconds = timed(page, *_action(page, part, value))[FIRST_PAINTED]
        settle(page)
    return milliseconds


def _action(page: Page, part: str, value: Path | str) -> tuple[str, Callable[[], object]]:
    """The event that adds this part to the search, and what causes it."""
    if isinstance(value, Path):
        chooser = page.locator("#sketch-file" if part == "sketch" else "#example-file")
        return "change", partial(chooser.set_input_files, value)
    if part in ("like", "unlike"):  # of a tile that is shown, which the id only picks
        button = page.locator(f".tile .{part}").nth(int(value, 16) % 8)
        return "click", partial(button.dispatch_event, "click")
    box = page.locator("#words" if part == "text" else "#filter")
    box.fill(value)
    return "keydown", partial(box.press, "Enter")


def start_afresh(page: Page) -> None:
    address = page.url.partition("#")[0]
    page.goto("about:blank")  # or the browser would only drop the search from the address
    page.goto(address)
    settle(page)
