"""What a method is given to work with."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features.feature import Feature
from sketchfind.ink.sketch import Sketch
from sketchfind.model.network import Network
from sketchfind.search.query import Query
from sketchfind.search.ranking import best_first, scrambled
from sketchfind.store.snapshot import Snapshot

_SAMPLE_SIZE = 512


@dataclass
class Remarks:
    """What the results should say about themselves."""

    coverage: float = 1.0
    """The share of the searched pictures that had every feature the method wanted."""
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    """One query over some rows of one snapshot."""

    query: Query
    rows: Array
    """The rows to score, ascending."""
    keep: int | None
    """Only this many best scores need be exact. The others must stay below them. None means all."""
    snapshot: Snapshot
    connection: sqlite3.Connection
    network: Network
    remarks: Remarks = field(default_factory=Remarks)

    @property
    def sketch(self) -> Sketch:
        """The query's sketch, for a method that needs lines."""
        if self.query.sketch is None or not self.query.sketch.lines.any():
            raise InputError("this method needs a sketch with lines")
        return self.query.sketch

    def over(self, rows: Array, *, keep: int | None) -> "Search":
        return replace(self, rows=rows, keep=keep)

    def covered(self, *features: Feature) -> Array:
        """The leading part of `rows` that has these features. A shortfall is reported with the results."""
        count = int(np.searchsorted(self.rows, min(len(self.snapshot.column(each)) for each in features)))
        if count < len(self.rows):
            self.remarks.coverage = min(self.remarks.coverage, count / len(self.rows))
        return self.rows[:count]

    def scored(self, measure: Callable[[Array], Array], *features: Feature) -> Array:
        """`measure(rows)` for the rows that have the features, and minus infinity for the rest."""
        rows = self.covered(*features)
        if len(rows) == len(self.rows):
            return measure(rows)
        if not all(len(self.snapshot.column(each)) for each in features):
            raise InputError(f"the index has no {features[0].name} features yet: run `sketchfind index`")
        return np.concatenate([measure(rows), np.full(len(self.rows) - len(rows), -np.inf, np.float32)])

    def example_records(self, feature: Feature) -> list[Array]:
        """The feature of each of the example's frames."""
        if self.query.example is None:
            raise InputError("this method needs an example picture")
        example, column = self.query.example, self.snapshot.column(feature)
        if example.rows and max(example.rows) < len(column):
            return list(column[example.rows])
        return [feature.record(frame) for frame in example.frames]

    def best(self, scores: Array, count: int) -> Array:
        """The places in `scores` of the best `count`, ascending."""
        return np.sort(best_first(scores, self.snapshot.keys, self.rows, count))

    def reranked(self, rough: Array, count: int, exact: Callable[["Search"], Array]) -> Array:
        """A cascade: `exact` scores for the best `count` by `rough`, with the rest below them in their order."""
        places = self.best(rough, count)
        if not len(places):
            return rough
        scores = exact(self.over(self.rows[places], keep=self.keep))
        lowest = scores.min(where=np.isfinite(scores), initial=0)
        result: Array = rough.astype(np.float64) - rough[places].min() + lowest - 1
        result[places] = scores
        return result

    def sample(self, feature: Feature) -> Array:
        """Some rows that have the feature, chosen by content alone, whatever the filter."""
        filled = len(self.snapshot.column(feature))

        def choose() -> Array:
            rows = self.snapshot.rows[: np.searchsorted(self.snapshot.rows, filled)]
            lots = scrambled(self.snapshot.keys[rows])
            chosen = (
                np.argpartition(lots, _SAMPLE_SIZE)[:_SAMPLE_SIZE]
                if len(rows) > _SAMPLE_SIZE
                else slice(None)
            )
            return np.sort(rows[chosen])

        return self.snapshot.derived(("sample", filled), choose)
