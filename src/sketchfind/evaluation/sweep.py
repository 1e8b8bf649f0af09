"""What sweeps against a photo and against a class have in common."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.previews import query_preview
from sketchfind.evaluation.settings import method_name, places_by_method
from sketchfind.evaluation.topics import Topic, Topics
from sketchfind.methods.registry import as_method
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.store.lookup import Entry

Step = Callable[[int, int], object]
"""Told how many queries are done, and how many there are."""


class TopHits(NamedTuple):
    rows: Array
    scores: Array


@dataclass
class Sweep:
    """A set of topics, run with several settings on one moment of an index."""

    topics: Topics
    settings: list[Method]
    pictures: int
    depth: int
    """How many hits of each query are kept, for each method's fixed setting."""
    rows: list[Topic] = field(default_factory=list)
    """The topics that count, in their order. An array with a row for each query follows this list."""
    relevant: dict[int, Sequence[int]] = field(default_factory=dict)
    """By a topic's line, the rows of the index that it should find."""
    seconds: dict[int, list[float]] = field(default_factory=dict)
    """By line, how long each setting took to rank all the pictures, once the query was read."""
    hits: dict[str, dict[int, TopHits]] = field(default_factory=dict)
    """By method and line."""
    previews: dict[int, bytes] = field(default_factory=dict)
    """By line, the sketch or example as a small WebP. Made only when hits are kept, for the report."""
    entries: dict[int, Entry] = field(default_factory=dict)
    """The picture in each row that `relevant` and `hits` name. Rows change when the index does; ids do not."""
    coverage: float = 1.0
    warnings: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.methods = places_by_method(self.settings)
        """Each method's places in `settings`."""
        self.fixed = {places[0] for places in self.methods.values()}
        """The places of the settings that were chosen beforehand: each method's first."""
        self.hits = {name: {} for name in self.methods}

    @classmethod
    def start(cls, engine: Engine, topics: Topics, settings: Sequence[Method | str], depth: int) -> Self:
        if not settings:
            raise InputError("a sweep needs at least one method")
        if not len(engine):
            raise InputError("the index has no pictures yet: run `sketchfind index DIR`")
        return cls(topics, list(map(as_method, settings)), len(engine), depth)

    def answers(self, line: int) -> Sequence[int]:
        """The rows that count as right for the topic on this line."""
        return self.relevant[line]

    def per_query(self, place: int) -> dict[str, Array]:
        """For the setting at this place, the figures on which settings are compared. Higher is better."""
        raise NotImplementedError

    def clusters(self) -> list[list[int]]:
        """Places in `rows`, grouped by answer. Queries with the same answer succeed or fail together."""
        raise NotImplementedError

    def times(self, place: int) -> dict[str, float]:
        """Retrieval times of one setting. Quantiles, since the first query also waits for files and the model."""
        milliseconds = [1000 * each[place] for each in self.seconds.values()] or [0.0]
        return dict(zip(("median_ms", "p90_ms"), np.percentile(milliseconds, [50, 90]).tolist(), strict=True))

    def rankings(self, engine: Engine, query: Query, lines: Sequence[int]) -> Iterator[Ranking]:
        """The whole ranking for each setting in turn. Its time and its top are kept for these lines."""
        seconds: list[float] = []
        self.seconds |= dict.fromkeys(lines, seconds)
        if self.depth and lines and (preview := query_preview(query)):
            self.previews |= dict.fromkeys(lines, preview)
        for place, setting in enumerate(self.settings):
            engine.clear_cache()  # or a later setting would get the model's pass for free
            started = time.perf_counter()
            ranking = engine.rank(query, setting)
            seconds.append(time.perf_counter() - started)
            self.coverage = min(self.coverage, ranking.coverage)
            self.warnings += [note for note in ranking.notes if note not in self.warnings]
            if self.depth and lines and place in self.fixed:
                top = TopHits(*ranking.best(self.depth))
                self.hits[method_name(setting)] |= dict.fromkeys(lines, top)
            yield ranking

    def look_up_entries(self, engine: Engine) -> None:
        rows: set[int] = set().union(*self.relevant.values())
        for hits in self.hits.values():
            rows.update(row for top in hits.values() for row in top.rows.tolist())
        found = engine.entries(sorted(rows))
        self.entries = {row: copies[0] for row, copies in found.items()}
