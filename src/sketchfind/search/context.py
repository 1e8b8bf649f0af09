"""What a method is given to work with."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.features.feature import Feature
from sketchfind.ink.sketch import Sketch
from sketchfind.model.network import Network
from sketchfind.query.parts import Example, Query
from sketchfind.search.ranking import best_places, places_of, scrambled
from sketchfind.store.notes import failed_rows
from sketchfind.store.snapshot import Snapshot
from sketchfind.store.view import WHOLE, View

_SAMPLE_SIZE = 512
_WORTH_SENDING = 20_000  # rows; a sample or a shortlist is scored faster than a worker can be asked

Measure = Callable[[Array, Array], Array]
"""From a column and some of its rows to raw scores for each. To run on a cluster it must be picklable."""
JointMeasure = Callable[[Mapping[str, Array], Array], Array]
"""A measure that reads several columns, by their features' names."""


class Scanner(Protocol):
    """Runs measures on other machines."""

    def scan(
        self,
        measure: JointMeasure,
        snapshot: Snapshot,
        features: Sequence[Feature],
        rows: Array,
        best: int | None,
    ) -> Array:
        """As `Search.scan_together`."""


class NotIndexed(InputError):
    """No picture has a feature that the method cannot do without."""

    def __init__(self, feature: Feature, flags: str = "") -> None:
        super().__init__(f"the index has no {feature.name} features yet: run `sketchfind index{flags}`")
        self.feature = feature


@dataclass
class Remarks:
    """What the results should say about themselves."""

    coverage: float = 1.0
    """The share of the searched pictures that had every feature the method wanted."""
    notes: list[str] = field(default_factory=list)
    fair_and_good: tuple[float, float] | None = None
    """The scores from which a hit is a fair fit and a good one, if the method can tell."""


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
    scanner: Scanner | None = None
    remarks: Remarks = field(default_factory=Remarks)
    view: View = WHOLE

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
            everything, lacking = self.count_pictures(self.rows), self.count_pictures(self.rows[count:])
            self.remarks.coverage = min(self.remarks.coverage, (everything - lacking) / everything)
        return self.rows[:count]

    def count_pictures(self, rows: Array) -> int:
        """How many pictures these rows are, or are parts of."""
        if not len(self.snapshot.parts):
            return len(rows)
        places = places_of(rows, self.snapshot.parts)
        return len(np.unique(np.where(places >= 0, self.snapshot.parents[places], rows)))

    def scan(self, measure: Measure, feature: Feature, rows: Array) -> Array:
        """`measure(column, rows)`, here or on the cluster's workers. The rows must have the feature."""
        return self.scan_together(partial(_of_one_column, measure, feature.name), [feature], rows)

    def scan_together(
        self, measure: JointMeasure, features: Sequence[Feature], rows: Array, best: int | None = None
    ) -> Array:
        """`scan` for several features. With `best`, any lower score may stand in for all but so many best."""
        if self.scanner and len(rows) >= min(_WORTH_SENDING, len(self.snapshot.keys) / 2):
            return self.scanner.scan(measure, self.snapshot, features, rows, best)
        return measure({each.name: self.snapshot.column(each) for each in features}, rows)

    def scored(self, measure: Measure, feature: Feature) -> Array:
        """`measure` over the rows that have the feature, and minus infinity for the rest."""
        scores = self.padded(self.scan(measure, feature, self.required(feature)))
        failed = self.snapshot.derived(
            ("failed", feature.name), lambda: failed_rows(self.connection, feature.name)
        )
        return np.where(np.isin(self.rows, failed), -np.inf, scores) if failed else scores

    def required(self, *features: Feature) -> Array:
        """As `covered`, for features without which there is no answer."""
        for feature in features:
            if not len(self.snapshot.column(feature)):
                raise NotIndexed(feature)
        return self.covered(*features)

    def only_row(self, *features: Feature) -> Array:
        """The rows of a search of one picture, which must have the features."""
        if not len(self.required(*features)):
            raise InputError("this picture's features are still being computed")
        return self.rows

    def padded(self, scores: Array) -> Array:
        """The scores of a leading part of the rows, with minus infinity for the rest."""
        missing = len(self.rows) - len(scores)
        return np.concatenate([scores, np.full(missing, -np.inf, np.float32)]) if missing else scores

    def example_records(self, feature: Feature, example: Example | None = None) -> list[Array]:
        """The feature of each frame of an example, by default the query's first."""
        if (example := example or self.query.example) is None:
            raise InputError("this method needs an example picture")
        column = self.snapshot.column(feature)
        if example.rows and max(example.rows) < len(column):
            return list(column[example.rows])
        return [feature.record(frame) for frame in example.frames]

    def best(self, scores: Array, count: int) -> Array:
        """The places in `scores` of the best `count`, ascending."""
        return best_places(scores, self.snapshot.keys, self.rows, count)

    def reranked(self, rough: Array, count: int, exact: Callable[["Search"], Array]) -> Array:
        """A cascade: `exact` scores for the best `count` by `rough`, with the rest below them in their order.

        It may overwrite `rough`.
        """
        places = self.best(rough, count)
        if not len(places):
            return rough
        scores = exact(self.over(self.rows[places], keep=self.keep))
        lowest = scores.min(where=np.isfinite(scores), initial=0)
        result = rough.astype(np.result_type(rough, scores), copy=False)
        result += lowest - 1 - result[places].min()
        result[places] = scores
        return result

    def sample(self, feature: Feature, size: int = _SAMPLE_SIZE) -> Array:
        """Some rows that have the feature, chosen by content alone, whatever the filter."""
        filled = len(self.snapshot.column(feature))

        def choose() -> Array:
            rows = self.snapshot.rows[: np.searchsorted(self.snapshot.rows, filled)]
            if len(rows) <= size:
                return rows
            return np.sort(rows[np.argpartition(scrambled(self.snapshot.keys[rows]), size)[:size]])

        return self.snapshot.derived(("sample", filled, size), choose)


def _of_one_column(measure: Measure, name: str, columns: Mapping[str, Array], rows: Array) -> Array:
    return measure(columns[name], rows)
