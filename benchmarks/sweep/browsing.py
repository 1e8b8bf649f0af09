"""Looking through a library without a search."""

import statistics
from collections.abc import Callable, Iterator
from urllib.parse import quote

from playwright.sync_api import Page

from benchmarks import galleries
from benchmarks.browser import FIRST_PAINTED, last_hit_ms, settle, timed
from benchmarks.common import Server, median_ms
from benchmarks.sweep.searches import start_afresh
from benchmarks.sweep.timing import INSTANT, RUNS, Row, command_ms, repeated_ms
from sketchfind import Library


def browsing_features(library: Library, server: Server, page: Page) -> Iterator[Row]:
    def row(name: str, call: Callable[[str], object], route: str, values: list[str], *flags: str) -> Row:
        """`route` and `flags` have a place for each value."""
        times = {
            "Python": median_ms(call, values),
            "HTTP": median_ms(lambda value: server.ask(route.format(quote(value))), values),
        }
        if flags:
            times["CLI"] = command_ms(*(flag.format(values[0]) for flag in flags), "--index", library.path)
        return Row(name, times)

    yield Row("opening the page", {"page": repeated_ms(lambda: start_afresh(page))}, 3 * INSTANT)
    last = {"offset": max(0, library.search(stack=True).length - 100), "limit": 100, "stack": True}
    times = {
        "Python": repeated_ms(lambda: library.search(**last)),
        "HTTP": server.search_ms([last] * RUNS),
        "page": last_hit_ms(page),
    }
    yield Row("the last hits of all", times)

    filters = [f"common -z{number}" for number in range(RUNS)]
    yield row(
        "timeline of a new filter",
        library.timeline,
        "timeline?filter={}",
        filters,
        "search",
        "--timeline",
        "--filter={}",
    )
    ranges = [{"filter": f"date:{2010 + number}..", "stack": True} for number in range(RUNS)]
    times = {
        "Python": median_ms(lambda query: library.search(**query), ranges),
        "HTTP": server.search_ms(ranges),
        "page": _range_ms(page),
    }
    yield Row("a new range of dates", times)

    ids = [picture.id for picture in galleries.real_pictures(library, RUNS)]
    yield row(
        "the shots before and after",
        library.neighbours,
        "pictures/{}/neighbours",
        ids,
        "search",
        "--around={}",
    )
    yield row("thumbnail", library.thumbnail, "pictures/{}/thumbnail", ids)
    yield row(
        "suggestions", library.suggest, "suggestions?text={}", [f"common {2010 + n}" for n in range(RUNS)]
    )
    yield row(
        "completing a common tag",
        library.complete_filter,
        "completions?filter={}",
        ["c", "co", "com", "comm"],
    )
    yield row("info", lambda _: Library(library.path).info(), "status", [""] * RUNS, "info")


def _range_ms(page: Page) -> float:
    start_afresh(page)
    page.locator("#timeline").wait_for()
    times = []
    for _ in range(RUNS):
        times.append(timed(page, "keydown", lambda: page.press("#timeline-to", "ArrowLeft"))[FIRST_PAINTED])
        settle(page)
    return statistics.median(times[1:])
