"""Where a sketch, each of its parts and each of its labels matched one picture."""

from collections.abc import Iterator

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features import outline
from sketchfind.features.learned import CELL_GRID
from sketchfind.ink.sketch import SIDE, Box
from sketchfind.measures.cells import cell_similarities
from sketchfind.measures.outline import local_cosines
from sketchfind.measures.warping import landings
from sketchfind.methods.auto.clues import Clues
from sketchfind.methods.auto.options import SketchOptions
from sketchfind.methods.auto.scoring import cascades
from sketchfind.methods.auto.terms.labels import LabelBoxes
from sketchfind.methods.auto.terms.outline import ExactOutline
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation, PartMatch

# What is shown as a full match: an outline's cosine, a cell's similarity, and a label's standard score.
_GOOD_OUTLINE, _GOOD_CELL, _GOOD_LABEL = 0.8, 5.0, 3.0
_PART_GAP = SIDE // 30  # strokes nearer than this belong to one thing
_MOST_PARTS, _LEAST_PART = 6, 0.06  # the latter as a share of all the line
_SHIFTS = np.mgrid[-3:4, -3:4].reshape(2, -1).T / (2 * CELL_GRID)  # by which a part may leave the layout
_SHIFT_SPREAD = 0.15


def explanation(search: Search, options: SketchOptions, *, model: bool) -> Explanation:
    sketch = search.query.sketch
    if not (sketch and (sketch.lines.any() or sketch.labels)):
        raise InputError("only lines and labels can be laid over the picture")
    (row,) = rows = search.only_row(outline.FEATURE)
    if not (found := cascades(search, options, model=model)):
        raise InputError("this picture is not yet analysed")
    cascade = found[0][0]
    quarters = int(np.argmax(cascade.exact.by_pose(cascade.columns, rows)))
    scorer, clues = cascade.exact.scorers[quarters], Clues(search, options, quarters)
    columns = scorer.own(cascade.columns)
    layout = int(scorer.by_hypothesis(cascade.columns, rows).argmax())
    lines, match = np.zeros((SIDE, SIDE), bool), np.full((outline.GRID, outline.GRID), np.nan)
    parts: list[PartMatch] = []
    for term in scorer.terms:
        if isinstance(term, LabelBoxes):
            for (text, box), (corners, fit) in zip(
                sketch.labels, term.found(columns, rows, layout), strict=True
            ):
                parts.append(PartMatch(text, box, _box(corners), float(np.clip(fit / _GOOD_LABEL, 0, 1))))
        if isinstance(term, ExactOutline):
            window, shift = term.found(columns, rows, layout)
            lines = _laid_on(clues, layout, shift)
            match = local_cosines(window, columns["outline"][row]) / _GOOD_OUTLINE
            if "cells" in columns:
                products, steps = cell_similarities(clues.view.cells, columns["cells"], rows)
                similarities = products[0] * steps[:, None] / _GOOD_CELL
                match = np.maximum(match, cv2.resize(_by_area(clues, layout, similarities), match.shape))
                parts += _drawn_parts(clues, layout, similarities)
    inked = cv2.resize(lines.astype(np.float32), match.shape, interpolation=cv2.INTER_AREA) > 0
    return Explanation(lines, np.where(inked, match.clip(0, 1), np.nan), tuple(parts))


def _laid_on(clues: Clues, layout: int, shift: Array) -> Array:
    origin, corner = clues.layouts.moved(np.array([[0, 0], [1, 1]]))[layout]
    matrix = np.c_[np.diag(corner - origin), (origin + shift) * SIDE]
    return np.asarray(cv2.warpAffine(clues.sketch.lines * np.uint8(255), matrix, (SIDE, SIDE)) > 50)


def _by_area(clues: Clues, layout: int, similarities: Array) -> Array:
    """In each of the picture's cells, the similarity of the sketch's cells that land there."""
    shares = landings(clues.layouts.moved(clues.view.points)[layout], 0.5 / CELL_GRID)
    return np.asarray(
        ((shares * similarities).sum(axis=0) / shares.sum(axis=0)).reshape(CELL_GRID, CELL_GRID)
    )


def _drawn_parts(clues: Clues, layout: int, similarities: Array) -> Iterator[PartMatch]:
    """Each larger group of strokes, moved as one piece to where its cells match best."""
    view, lines = clues.view, clues.sketch.lines
    _, groups = cv2.connectedComponents(cv2.dilate(lines.view(np.uint8), np.ones((_PART_GAP,) * 2, np.uint8)))
    owners = groups[lines]
    lengths = np.bincount(owners)
    points = clues.layouts.moved(view.points)[layout]
    by_shift = (landings(points + _SHIFTS[:, None].astype(np.float32), 0.5 / CELL_GRID) * similarities).sum(
        axis=2
    )
    distances = np.abs(view.points[:, :, None] - clues.lines.points).max(axis=1)
    cell_owners = owners[distances.argmin(axis=1)]
    for group in np.argsort(-lengths, kind="stable")[:_MOST_PARTS]:
        if (
            lengths[group] < _LEAST_PART * len(owners)
            or not (weights := view.weights * (cell_owners == group)).any()
        ):
            continue
        fits = by_shift @ weights / weights.sum()
        best = np.argmax(fits * _GOOD_CELL - (_SHIFTS**2).sum(axis=1) / (2 * _SHIFT_SPREAD**2))
        own = clues.lines.points[:, owners == group]
        corners = np.array([own.min(axis=1), own.max(axis=1)])
        found = clues.layouts.moved(corners)[layout] + _SHIFTS[best]
        for _ in range(clues.quarters):  # back to the canvas as it was drawn
            corners = np.c_[1 - corners[:, 1], corners[:, 0]]
        yield PartMatch("", _box(corners), _box(found), float(fits[best].clip(0, 1)))


def _box(corners: Array) -> Box:
    left, top, right, bottom = np.sort(corners, axis=0).clip(0, 1).ravel().tolist()
    return left, top, right, bottom
