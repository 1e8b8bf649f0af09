"""The features whose time may depend on the size of the library."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks import galleries
from benchmarks.browser import opened
from benchmarks.common import median_ms, serving
from benchmarks.sweep.browsing import browsing_features
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.searches import search_features
from benchmarks.sweep.timing import INSTANT, RUNS, Row, command_ms, once_ms, repeated_ms
from sketchfind import Library
from sketchfind.evaluation.known_item import evaluate_known_items
from sketchfind.files.spreadsheets import write_csv
from sketchfind.study.creation import create_study
from sketchfind.study.design import Design

_STUDY_QUERIES = 20


def library_features(index: Path, inputs: Inputs, folder: Path) -> Iterator[Row]:
    with Library(index) as library:
        with serving(index) as server, opened(server.url) as page:
            yield from browsing_features(library, server, page)
            yield from search_features(library, server, page, inputs)
        yield from _shortlist(library)
        yield from _research(library, inputs, folder)
        yield from _indexing(library, inputs, folder)


def _shortlist(library: Library) -> Iterator[Row]:
    pictures = galleries.real_pictures(library, 100)
    try:
        yield Row("shortlisting 100 pictures", {"Python": once_ms(lambda: library.shortlist.add(*pictures))})
        times = {
            "Python": repeated_ms(library.shortlist.entries),
            "CLI": command_ms("shortlist", "list", "--index", library.path),
        }
        yield Row("listing them", times)
    finally:
        library.shortlist.clear()


def _research(library: Library, inputs: Inputs, folder: Path) -> Iterator[Row]:
    (target,) = galleries.real_pictures(library, 1)
    table = folder / "queries.csv"
    write_csv(table, ["sketch", "photo"], [(str(path), str(target.path)) for path in inputs["twenty"]])
    times = {
        "Python": once_ms(lambda: evaluate_known_items(library, table)),
        "CLI": command_ms("evaluate", table, "--index", library.path),
    }
    yield Row("evaluate, 20 sketches", times, len(inputs["twenty"]) * INSTANT)
    design = Design(trials=_STUDY_QUERIES)
    times = {
        "Python": once_ms(lambda: create_study(folder / "study", library, design)),
        "CLI": command_ms(
            "study", "create", folder / "other", "--trials", design.trials, "--index", library.path
        ),
    }
    # All 13 measures of a query share five descriptors, and so count as two searches.
    yield Row("study create, 20 queries", times, 2 * _STUDY_QUERIES * INSTANT)


def _indexing(library: Library, inputs: Inputs, folder: Path) -> Iterator[Row]:
    (root := folder / "new").mkdir()

    def add(photo: Path) -> None:
        shutil.copy(photo, root)
        assert library.add(root).added == 1

    try:
        times = {"Python": median_ms(add, inputs["photo"][:RUNS])}
        shutil.copy(inputs["sketch"][0], root)
        times["CLI"] = command_ms("index", root, "--index", library.path)
        yield Row("index one more photo", times, 3 * INSTANT)
        times = {
            "Python": repeated_ms(lambda: library.add(root)),
            "CLI": command_ms("index", root, "--index", library.path),
        }
        yield Row("re-scan its folder", times)
    finally:
        library.remove_root(root)
