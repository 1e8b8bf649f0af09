"""Whether the picture shows what each label names, and shows it in the label's box."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.constants import region_constants
from sketchfind.features.learned import coarsened
from sketchfind.ink.sketch import SIDE
from sketchfind.kernels.products import project
from sketchfind.measures.boxes import GUESSES, BoxFit, box_fit, box_scores, covers, guesses
from sketchfind.measures.cells import cell_scores, cell_similarities
from sketchfind.measures.embedding import embedding_products, text_query
from sketchfind.measures.warping import template
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.term import Columns, Stage, Term, ZScore

PROMPT = "a photo of a {}."
"""The model was trained on captions, and reads a bare noun less well."""

_ELSEWHERE = 0.7
_USUAL_SIDE = 0.5  # of a box, as a share of the frame
_MAIN_LABELS = 3  # more than these share their weight, so that labels never drown the rest of the query
_SHAPE_WORTH = 2  # against the mean inside, when one box is picked to show


class _Labels(Term):
    reads = "labels"

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        labels, fitted = clues.sketch.labels, region_constants()
        self._texts = (
            np.array([clues.search.network.encode_text(PROMPT.format(text)) for text, _ in labels])
            - fitted.text_mean
        )
        self._vectors = _unit(project(self._texts, fitted.text_basis))
        self._weights = np.array([_importance(clues, box) for _, box in labels], np.float32) * min(
            1, _MAIN_LABELS / len(labels)
        )


class LabelWords(_Labels):
    """The labels' words against the whole picture."""

    needs = ("embedding",)
    channels: ClassVar = {"fit": 0.5}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._query = text_query(self._weights @ _unit(self._texts) / np.linalg.norm(self._weights))

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [embedding_products(self._query, columns["embedding"], rows)[:, None]]


class _Template(_Labels):
    """All labels at once, each blurred over the places where its thing may be."""

    channels: ClassVar = {"fit": 1.0}

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        covered = covers(_guessed(clues, stage)).sum(axis=2)
        landing = covered / covered.sum(axis=2, keepdims=True)
        templates = [
            template(self._vectors, self._weights, each, _ELSEWHERE) for each in landing.transpose(1, 0, 2)
        ]
        self._templates = np.array(
            [coarsened(each) for each in templates] if stage is Stage.COARSE else templates
        )

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        return [cell_scores(self._templates, columns[self.needs[0]], rows)]


class CoarseLabels(_Template):
    needs, stages = ("coarse_regions",), (Stage.COARSE,)


class RoughLabels(_Template):
    needs, stages = ("regions",), (Stage.ROUGH,)


class LabelBoxes(_Labels):
    """Each label by itself, in the best of many boxes near its own. A small box is weighed unlike a large one."""

    needs = ("regions",)
    stages = (Stage.EXACT,)
    channels: ClassVar = {
        **dict(zip(BoxFit._fields, (1.5, 2.5, -0.5, 0.0), strict=True)),
        **{f"{name} by size": 0.0 for name in BoxFit._fields},
    }
    shortlist = 300

    def __init__(self, clues: Clues, stage: Stage) -> None:
        super().__init__(clues, stage)
        self._corners = _guessed(clues, Stage.ROUGH)
        self._covered = covers(self._corners)
        self._sizes = np.sqrt(self._covered.mean(axis=(1, 2, 3))) - np.float32(_USUAL_SIDE)
        self._family = clues.layouts.family

    def raw(self, columns: Columns, rows: Array) -> Sequence[Array]:
        """For each label, rows x the picture's regions."""
        products, steps = cell_similarities(self._vectors, columns["regions"], rows)
        return list((products * steps[:, None]).transpose(1, 0, 2))

    def calibrate(self, sample: Sequence[Array], typical: Sequence[float]) -> None:
        usual = typical[0] if typical else None
        self.z_scores = [ZScore(maps.reshape(-1, 1), usual, pictures=len(maps)) for maps in sample]

    def evidence(self, raw: Sequence[Array]) -> Sequence[Array]:
        fits = [box_fit(*pair) for pair in zip(super().evidence(raw), self._covered, strict=True)]
        sums = [
            sum(weight * fit[field] for weight, fit in zip(weights, fits, strict=True))
            for weights in (self._weights, self._weights * self._sizes)
            for field in range(len(BoxFit._fields))
        ]
        return [each[:, self._family] if each.shape[1] > 1 else each for each in map(np.asarray, sums)]

    def found(self, columns: Columns, rows: Array, layout: int) -> Iterator[tuple[Array, float]]:
        """For one row and each label, the corners of its best box, and its standard score there."""
        family = self._family[layout]
        for number, maps in enumerate(super().evidence(self.raw(columns, rows))):
            inside, shape = (each[0, family] for each in box_scores(maps, self._covered[number]))
            best = np.argmax(inside + _SHAPE_WORTH * shape * maps.std())
            yield self._corners[number, family, best], float(inside[best])


def _guessed(clues: Clues, stage: Stage) -> Array:
    """Labels x hypotheses x GUESSES x two corners x (x, y). A hypothesis's layouts share the guesses out."""
    turns = (np.arange(GUESSES) * 13 % GUESSES + 0.5) / GUESSES
    layouts = np.array(
        [np.searchsorted(shares.cumsum(), turns) for shares in stage.hypotheses(clues.layouts)]
    )
    moved = (
        clues.layouts.moved(guesses(box).reshape(-1, 2)).reshape(-1, GUESSES, 2, 2)
        for _, box in clues.sketch.labels
    )
    return np.array([each[layouts, np.arange(GUESSES)] for each in moved])


def _importance(clues: Clues, box: Sequence[float]) -> float:
    if clues.importance is None:
        return 1.0
    left, top, right, bottom = (np.array(box) * (SIDE - 1)).astype(int)
    return float(clues.importance[top : bottom + 1, left : right + 1].mean()) + 1e-3


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
