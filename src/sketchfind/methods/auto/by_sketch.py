"""The sketch part of `auto`, and `outline`, which is the same without the model.

It is a cascade. In a large library a glimpse of every picture picks candidates; those get a rough score; and a
shortlist of them is tried under every placement of the sketch.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import NamedTuple

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError, ModelUnavailable
from sketchfind.features import colour, outline
from sketchfind.features.learned import LearnedFeatures
from sketchfind.ink.sketch import SIDE
from sketchfind.methods.auto.evidence import LearnedEvidence, LineEvidence, emptiness_evidence, paint_evidence
from sketchfind.methods.auto.options import SketchOptions
from sketchfind.methods.auto.poses import Pose, poses
from sketchfind.methods.auto.weights import Mix, soft_maximum, weights
from sketchfind.search.context import Search
from sketchfind.search.explanation import Explanation


class Cut(NamedTuple):
    """How many pictures go on to the next stage."""

    least: int
    share: float

    def of(self, count: int) -> int:
        return max(self.least, math.ceil(self.share * count))


CANDIDATES, SHORTLIST = Cut(2048, 0.03), Cut(160, 0.0024)
_GOOD_CELL, _GOOD_OUTLINE = 0.25, 0.8  # the cosines that an explanation shows as a full match


class PoseMatch:
    """One pose of the sketch, against pictures that all have the learned features, or against any without them."""

    def __init__(self, search: Search, method: SketchOptions, lines: LineEvidence, *, learned: bool) -> None:
        self._method = method
        self.lines = lines
        self.learned = LearnedEvidence(search, lines) if learned else None
        self.mix: Mix = weights().learned if learned else weights().model_free

    def glimpse(self, rows: Array) -> Array:
        assert self.learned
        scores = self.learned.glimpse(rows, self.mix.cells)
        scores += self.learned.traits(rows, self.mix.concepts, self.mix.cells)
        return scores

    def rough(self, rows: Array) -> Array:
        placements = self.lines.placements
        # With the model, the cells find an object anywhere at a small part of the outline's cost.
        tried = placements.rough[:1] if self.learned and self._method.anywhere else placements.rough
        cells = self.learned.rough_cells(rows) if self.learned else None
        return np.asarray(self._overall(rows) + self.mix.placed(self.lines.best_outline(rows, tried), cells))

    def exact(self, rows: Array) -> Array:
        return np.asarray(self._overall(rows) + soft_maximum(self.by_placement(rows)))

    def by_placement(self, rows: Array) -> Array:
        cells = self.learned.cells(rows) if self.learned else None
        return np.asarray(
            self.mix.placed(self.lines.outline(rows), cells)
            + self.mix.prior(self.lines.placements.departures)
        )

    def _overall(self, rows: Array) -> Array | float:
        """The part of the score that no placement changes."""
        if not self.learned:
            return self.mix.offset
        traits = self.learned.traits(rows, self.mix.concepts, self.mix.cells)
        return np.asarray(self.mix.offset + traits + self.learned.whole(rows, self.mix.whole))


class SketchMatch:
    def __init__(self, search: Search, method: SketchOptions, *, learned: bool) -> None:
        """Without `learned`, the model and any paint are left out."""
        self._search = search
        self._method = method
        self._wants_model = learned
        sketch = search.query.sketch if learned and search.query.sketch else search.sketch
        self._poses = poses(Pose(sketch, search.query.importance()), method)
        self._has_lines = bool(sketch.lines.any())

    def scores(self, others: Array | None = None) -> Array:
        """`others` are the scores of the query's other parts, one for each row, which the shortlist must heed."""
        rows = self._search.required(outline.FEATURE, colour.FEATURE)
        return self._search.padded(self._scores(rows, None if others is None else others[: len(rows)]))

    def explain(self) -> Explanation:
        if not self._has_lines:
            raise InputError("only lines can be laid over the picture")
        rows = self._search.only_row(outline.FEATURE)
        ((_, matches),) = self._groups(rows)
        best = max(matches, key=lambda match: match.exact(rows)[0])
        chosen = int(best.by_placement(rows).argmax())
        origin, corner = best.lines.placements.moved(np.array([[0, 0], [1, 1]]))[chosen]
        matrix = np.c_[np.diag(corner - origin), origin * SIDE]
        drawn = best.lines.pose.sketch.lines * np.uint8(255)
        lines = cv2.warpAffine(drawn, matrix, (SIDE, SIDE)) > 50
        shape = outline.GRID, outline.GRID
        match = best.lines.query.by_area(best.lines.records[rows[0]], chosen) / _GOOD_OUTLINE
        if best.learned:
            cells = best.learned.query.by_area(best.learned.records[rows[0]], chosen) / _GOOD_CELL
            match = np.maximum(match, cv2.resize(cells, shape))
        inked = cv2.resize(lines.astype(np.float32), shape, interpolation=cv2.INTER_AREA) > 0
        return Explanation(lines, np.where(inked, match.clip(0, 1), np.nan))

    def _scores(self, rows: Array, others: Array | None) -> Array:
        given = [_total(others, *self._areas(pose, rows)) for pose in self._poses]
        if not self._has_lines or not len(rows):
            return np.asarray(
                np.max([np.zeros(len(rows)) if each is None else each for each in given], axis=0)
            )
        parts = [
            self._cascade(rows[part], matches, [None if each is None else each[part] for each in given])
            for part, matches in self._groups(rows)
        ]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _cascade(self, rows: Array, matches: list[PoseMatch], given: list[Array | None]) -> Array:
        """`given` holds, for each pose, what the rest of the query adds to each row."""

        def stage(score: Callable[[PoseMatch, Array], Array], search: Search) -> Array:
            by_pose = [score(match, search.rows) for match in matches]
            for scores, added in zip(by_pose, given, strict=True):
                if added is not None:
                    scores += added if search.rows is rows else added[np.searchsorted(rows, search.rows)]
            return reduce(np.maximum, by_pose)

        def from_rough(search: Search) -> Array:
            return search.reranked(
                stage(PoseMatch.rough, search),
                widening * SHORTLIST.of(len(rows)),
                partial(stage, PoseMatch.exact),
            )

        search = self._search.over(rows, keep=None)
        widening = 3 if self._method.anywhere else 1
        candidates = widening * CANDIDATES.of(len(rows))
        if matches[0].learned and len(rows) > 2 * candidates:
            return search.reranked(stage(PoseMatch.glimpse, search), candidates, from_rough)
        return from_rough(search)

    def _groups(self, rows: Array) -> list[tuple[slice, list[PoseMatch]]]:
        """The rows that have the learned features, and the rest, each with its way of matching."""
        search = self._search.over(rows, keep=None)
        method = self._method
        lines = [LineEvidence(search, pose, anywhere=method.anywhere) for pose in self._poses]
        count = len(search.covered(*LearnedFeatures.of(search.network))) if self._wants_model else 0
        groups = []
        try:
            if count:
                groups.append(
                    (slice(count), [PoseMatch(search, method, each, learned=True) for each in lines])
                )
            missing = f"{len(rows) - count:,} of {len(rows):,} pictures have no learned features yet"
        except ModelUnavailable as error:
            count = 0
            missing = str(error)
            search.remarks.coverage = 0.0
        if count < len(rows):
            groups.append(
                (slice(count, None), [PoseMatch(search, method, each, learned=False) for each in lines])
            )
            if self._wants_model:
                search.remarks.notes.append(f"{missing}, so they were matched by outline alone")
        return groups

    def _areas(self, pose: Pose, rows: Array) -> Iterator[Array | None]:
        """The evidence of areas that were empty, and of painted ones."""
        yield emptiness_evidence(self._search, pose, rows, blank_is_empty=self._method.blank == "empty")
        if self._wants_model and pose.sketch.paint is not None:
            yield weights().learned.paint * paint_evidence(self._search, pose.sketch.paint, rows)


def _total(*terms: Array | None) -> Array | None:
    present = [term for term in terms if term is not None]
    return reduce(np.add, present) if present else None
