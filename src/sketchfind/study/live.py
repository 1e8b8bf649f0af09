"""Live results for a known-item study."""

from contextlib import suppress

import numpy as np

from sketchfind.errors import NotFound
from sketchfind.ink.drawing import Drawing
from sketchfind.library import Library
from sketchfind.methods.registry import method_named
from sketchfind.search.engine import Engine
from sketchfind.search.ranking import best_first
from sketchfind.store import lookup
from sketchfind.study.store import Study

SHOWN = 12


def live_results(study: Study, library: Library, drawing: Drawing) -> list[int]:
    """The study's pictures that best fit the drawing. No other row of the index is scored."""
    assert study.design.live_method
    with library.engine() as engine:
        numbers = engine.snapshot.derived(("study", study.id), lambda: _numbers_by_row(study, engine))
        if not numbers:
            raise NotFound(f"the index at {library.path} has none of the study's pictures")
        rows = np.array(sorted(numbers))
        search = engine.search(engine.query(drawing), rows, SHOWN)
        scores = np.asarray(method_named(study.design.live_method).score(search), float)
        return [numbers[row] for row in rows[best_first(scores, engine.snapshot.keys, rows, SHOWN)]]


def _numbers_by_row(study: Study, engine: Engine) -> dict[int, int]:
    numbers = {}
    for number, picture in enumerate(study.pictures):
        with suppress(NotFound):  # it has left the index since
            numbers[lookup.row_of(engine.connection, picture.id)] = number
    return numbers
