"""The features whose time may depend on the size of the library."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import galleries
from benchmarks.browser import last_hit_ms, opened, settle
from benchmarks.common import Server, median_ms, serving
from benchmarks.sweep.cells import (
    INSTANT,
    LIGHT_START,
    MODEL_START,
    RUNS,
    Feature,
    command_ms,
    once_ms,
    repeated_ms,
)
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.searches import search_features
from sketchfind import Library
from sketchfind.evaluation.known_item import evaluate_known_items
from sketchfind.files.spreadsheets import write_csv
from sketchfind.study.creation import create_study
from sketchfind.study.design import Design

_STUDY_QUERIES = 20


def library_features(index: Path, inputs: Inputs, folder: Path) -> Iterator[Feature]:
    with Library(index) as library:
        with serving(index) as server, opened(server.url) as page:
            yield from _browsing(library, server, page)
            yield from search_features(library, server, page, inputs)
        yield from _research(library, inputs, folder)
        yield from _indexing(library, inputs, folder)


def _browsing(library: Library, server: Server, page: Page) -> Iterator[Feature]:
    def reload() -> None:
        page.reload()
        settle(page)

    yield Feature("opening the page", {"page": repeated_ms(reload)}, work=3 * INSTANT)
    last = {"filter": "*", "offset": len(library) - 100, "limit": 100, "fold": True}
    times = {
        "Python": repeated_ms(lambda: library.search(**last)),
        "HTTP": server.search_ms([last] * RUNS),
        "page": last_hit_ms(page),
    }
    yield Feature("the last hits of all", times)
    page.evaluate("scrollTo(0, 0)")
    (picture,) = galleries.real_pictures(library, 1)
    times = {
        "Python": repeated_ms(lambda: library.thumbnail(picture.id)),
        "HTTP": repeated_ms(lambda: server.ask(f"pictures/{picture.id}/thumbnail")),
    }
    yield Feature("thumbnail", times)
    times = {
        "Python": repeated_ms(lambda: library.complete_tag("c")),
        "HTTP": repeated_ms(lambda: server.ask("tags?start=c")),
    }
    yield Feature("completing a common tag", times)
    times = {
        "Python": repeated_ms(lambda: Library(library.path).info()),
        "HTTP": repeated_ms(lambda: server.ask("status")),
        "CLI": command_ms("info", "--index", library.path),
    }
    yield Feature("info", times, start=LIGHT_START)


def _research(library: Library, inputs: Inputs, folder: Path) -> Iterator[Feature]:
    (target,) = galleries.real_pictures(library, 1)
    table = folder / "queries.csv"
    write_csv(table, ["sketch", "photo"], [(str(path), str(target.path)) for path in inputs["twenty"]])
    times = {
        "Python": once_ms(lambda: evaluate_known_items(library, table)),
        "CLI": command_ms("evaluate", table, "--index", library.path),
    }
    yield Feature("evaluate, 20 sketches", times, len(inputs["twenty"]) * INSTANT, MODEL_START)
    design = Design(trials=_STUDY_QUERIES)
    times = {
        "Python": once_ms(lambda: create_study(folder / "study", library, design)),
        "CLI": command_ms(
            "study", "create", folder / "other", "--trials", design.trials, "--index", library.path
        ),
    }
    # All 13 measures of a query share five descriptors, and so count as two searches.
    yield Feature("study create, 20 queries", times, 2 * _STUDY_QUERIES * INSTANT)


def _indexing(library: Library, inputs: Inputs, folder: Path) -> Iterator[Feature]:
    (root := folder / "new").mkdir()

    def add(photo: Path) -> None:
        shutil.copy(photo, root)
        assert library.add(root).added == 1

    try:
        times = {"Python": median_ms(add, inputs["photo"])}
        shutil.copy(inputs["sketch"][0], root)
        times["CLI"] = command_ms("index", root, "--index", library.path)
        yield Feature("index one more photo", times, 3 * INSTANT, MODEL_START)
        times = {
            "Python": repeated_ms(lambda: library.add(root)),
            "CLI": command_ms("index", root, "--index", library.path),
        }
        yield Feature("re-scan its folder", times)
    finally:
        library.remove_root(root)
