"""Whether each inked cell of the sketch has its like in the picture: in shape (cells) and in meaning (regions)."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.learned import CELLS, coarsened
from sketchfind.measures.cells import cell_scores
from sketchfind.measures.warping import template, warped_scores
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Diminishing, Stage, Term

# How far a part may lie from where its layout puts it, as standard deviations in shares of the frame. A single
# thing holds together, but in a scene each thing is misplaced on its own.
_TIGHT, _LOOSE = 0.07, 0.2
_ELSEWHERE = 0.6


def _by_hypothesis(clues: Clues, stage: Stage, spread: float) -> Array:
    """Hypotheses x inked cells x CELLS: where each of the sketch's cells may land."""
    return stage.blended(clues.layouts, clues.landings(spread))


class _Template(Term):
    """The sketch blurred over a hypothesis's layouts, so that a picture costs one product."""

    reads = "lines"
    channels: ClassVar = {"likeness": 1.0}
    sample_size = 192
    vectors: ClassVar[str]

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        vectors = getattr(clues.view, self.vectors)
        templates = [
            template(vectors, clues.view.weights, each, _ELSEWHERE)
            for each in _by_hypothesis(clues, stage, _TIGHT)
        ]
        self._templates = np.array(
            [coarsened(each) for each in templates] if stage is Stage.COARSE else templates
        )

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [cell_scores(self._templates, columns[self.needs[0]], rows)]


class _Warped(Diminishing):
    reads = "lines"
    stages = (Stage.EXACT,)
    channels: ClassVar = {"tight": 0.5, "loose": 0.5, "anywhere": 0.0}
    sample_size = 128

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._vectors = getattr(clues.view, self.needs[0])
        self._weights = clues.view.weights
        self._family = clues.layouts.family
        anywhere = np.full((1, len(self._weights), CELLS), 1 / CELLS, np.float32)
        landing = [_by_hypothesis(clues, stage, _TIGHT), _by_hypothesis(clues, Stage.ROUGH, _LOOSE), anywhere]
        self._landing = np.ascontiguousarray(np.concatenate(landing).transpose(1, 2, 0))

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        scores = warped_scores(self._vectors, self._weights, self._landing, columns[self.needs[0]], rows)
        tight, loose, anywhere = np.split(scores, [len(self._family), -1], axis=1)
        return tight, loose[:, self._family], anywhere


class CoarseCells(_Template):
    needs, stages, vectors = ("coarse_cells",), (Stage.COARSE,), "cells"


class RoughCells(_Template):
    needs, stages, vectors = ("cells",), (Stage.ROUGH,), "cells"


class RoughRegions(_Template):
    needs, stages, vectors = ("regions",), (Stage.ROUGH,), "regions"


class WarpedCells(_Warped):
    needs = ("cells",)


class WarpedRegions(_Warped):
    needs = ("regions",)
