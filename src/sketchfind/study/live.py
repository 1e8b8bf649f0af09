"""Live results for a known-item study."""

import numpy as np

from sketchfind.errors import NotFound
from sketchfind.ink.drawing import Drawing
from sketchfind.library import Library
from sketchfind.methods.registry import method_named
from sketchfind.study.store import Study

SHOWN = 12


def live_results(study: Study, library: Library, drawing: Drawing) -> list[int]:
    """The study's pictures that best fit the drawing. No other row of the index is scored."""
    assert study.design.live_method
    with library.engine() as engine:
        rows = engine.rows_of_ids([picture.id for picture in study.pictures])
        numbers = {rows[each.id]: number for number, each in enumerate(study.pictures) if each.id in rows}
        if not numbers:
            raise NotFound(f"the index at {library.path} has none of the study's pictures")
        method = method_named(study.design.live_method)
        ranking = engine.rank(engine.query(drawing), method, keep=SHOWN, among=np.array(list(numbers)))
        return [numbers[row] for row in ranking.best_rows(SHOWN)]
