"""The sketch part of `auto`, and `outline`, which is the same without the model.

Every picture gets a rough score. The best few hundred are then tried under every placement of the sketch.
"""

from functools import partial

import cv2
import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError, ModelUnavailable
from sketchfind.features import colour, outline
from sketchfind.features.learned import LearnedFeatures
from sketchfind.ink.sketch import SIDE
from sketchfind.search.context import Search
from sketchfind.search.evidence import LearnedEvidence, LineEvidence, emptiness_evidence, paint_evidence
from sketchfind.search.explanation import Explanation
from sketchfind.search.methods import Outline
from sketchfind.search.poses import Pose, poses
from sketchfind.search.weights import Mix, soft_maximum, weights

SHORTLIST = 256
_GOOD_CELL, _GOOD_OUTLINE = 0.25, 0.8  # the cosines that an explanation shows as a full match


class PoseMatch:
    """One pose of the sketch, against pictures that all have the learned features, or against any without them."""

    def __init__(self, search: Search, method: Outline, lines: LineEvidence, *, learned: bool) -> None:
        self._search, self._method, self.lines = search, method, lines
        self.learned = LearnedEvidence(search, lines) if learned else None
        self.mix: Mix = weights().learned if learned else weights().model_free

    def overall(self, rows: Array) -> Array:
        """The part of the score that no placement changes."""
        total, mix = np.full(len(rows), self.mix.offset, np.float32), self.mix
        if learned := self.learned:
            total += mix.whole * learned.whole(rows) + mix.concepts * learned.concepts(rows)
            total -= learned.hubness(rows, mix.cells, mix.whole)
        return total

    def rough(self, rows: Array) -> Array:
        placements = self.lines.placements
        # With the model, the cells find an object anywhere at a small part of the outline's cost.
        tried = placements.rough[:1] if self.learned and self._method.anywhere else placements.rough
        best = np.concatenate(
            [
                self.lines.outline(part, tried).max(axis=1)
                for part in np.array_split(rows, 1 + len(rows) * len(tried) // 2**22)
            ]
        )
        cells = self.learned.rough_cells(rows)[:, None] if self.learned else None
        return self.mix.by_placement(best[:, None], cells, placements.departures[:1])[:, 0]

    def by_placement(self, rows: Array) -> Array:
        cells = self.learned.cells(rows) if self.learned else None
        return self.mix.by_placement(self.lines.outline(rows), cells, self.lines.placements.departures)


class SketchMatch:
    def __init__(self, search: Search, method: Outline, *, learned: bool) -> None:
        """Without `learned`, the model and any paint are left out."""
        self._search, self._method, self._wants_model = search, method, learned
        sketch = search.query.sketch if learned and search.query.sketch else search.sketch
        self._poses = poses(Pose(sketch, search.query.importance()), method)
        self._has_lines = bool(sketch.lines.any())

    def scores(self, others: Array | None = None) -> Array:
        """`others` are the scores of the query's other parts, one for each row, which the shortlist must heed."""
        added = np.zeros(len(self._search.rows), np.float32) if others is None else others
        return self._search.scored(
            lambda rows: self._scores(rows, added[: len(rows)]), outline.FEATURE, colour.FEATURE
        )

    def explain(self) -> Explanation:
        if not self._has_lines:
            raise InputError("only lines can be laid over the picture")
        rows = self._search.rows
        ((_, matches),) = self._groups(rows)
        fits = [(match.by_placement(rows)[0], match.overall(rows)[0], match) for match in matches]
        by_placement, _, best = max(fits, key=lambda fit: float(soft_maximum(fit[0]) + fit[1]))
        chosen = int(by_placement.argmax())
        origin, corner = best.lines.placements.moved(np.array([[0, 0], [1, 1]]))[chosen]
        matrix = np.c_[np.diag(corner - origin), origin * SIDE]
        lines = (
            cv2.warpAffine(best.lines.pose.sketch.lines.view(np.uint8) * np.uint8(255), matrix, (SIDE, SIDE))
            > 50
        )
        shape = outline.GRID, outline.GRID
        match = best.lines.query.by_area(best.lines.records[rows[0]], chosen) / _GOOD_OUTLINE
        if best.learned:
            cells = best.learned.query.by_area(best.learned.records[rows[0]], chosen) / _GOOD_CELL
            match = np.maximum(match, cv2.resize(cells, shape))
        inked = cv2.resize(lines.astype(np.float32), shape, interpolation=cv2.INTER_AREA) > 0
        return Explanation(lines, np.where(inked, match.clip(0, 1), np.nan))

    def _scores(self, rows: Array, others: Array) -> Array:
        if not self._has_lines:
            return np.asarray(others + np.max([self._areas(pose, rows) for pose in self._poses], axis=0))
        scores = np.empty(len(rows))
        for part, matches in self._groups(rows):
            group = self._search.over(rows[part], keep=None)
            fixed = [
                others[part] + match.overall(group.rows) + self._areas(match.lines.pose, group.rows)
                for match in matches
            ]
            rough = np.max(
                [base + match.rough(group.rows) for base, match in zip(fixed, matches, strict=True)], axis=0
            )
            shortlist = SHORTLIST * (3 if self._method.anywhere else 1)
            scores[part] = group.reranked(rough, shortlist, partial(_exact, matches, fixed, group.rows))
        return scores

    def _groups(self, rows: Array) -> list[tuple[slice, list[PoseMatch]]]:
        """The rows that have the learned features, and the rest, each with its way of matching."""
        search, method = self._search.over(rows, keep=None), self._method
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
            count, missing, search.remarks.coverage = 0, str(error), 0.0
        if count < len(rows):
            groups.append(
                (slice(count, None), [PoseMatch(search, method, each, learned=False) for each in lines])
            )
            if self._wants_model:
                search.remarks.notes.append(f"{missing}, so they were matched by outline alone")
        return groups

    def _areas(self, pose: Pose, rows: Array) -> Array:
        """The evidence of painted areas, and of those that were empty."""
        total = np.zeros(len(rows), np.float32)
        total += emptiness_evidence(self._search, pose, rows, blank_is_empty=self._method.blank == "empty")
        if self._wants_model and pose.sketch.paint is not None:
            total += weights().learned.paint * paint_evidence(self._search, pose.sketch.paint, rows)
        return total


def _exact(matches: list[PoseMatch], fixed: list[Array], rows: Array, shortlist: Search) -> Array:
    places = np.searchsorted(rows, shortlist.rows)
    totals = [
        base[places] + soft_maximum(match.by_placement(shortlist.rows))
        for base, match in zip(fixed, matches, strict=True)
    ]
    return np.asarray(np.max(totals, axis=0))
