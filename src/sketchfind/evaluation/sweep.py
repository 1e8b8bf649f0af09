"""What sweeps over both kinds of table have in common."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Self

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.settings import method_name, places_by_method
from sketchfind.methods.registry import method_named
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.search.ranking import best_first
from sketchfind.store import lookup

Step = Callable[[int, int], object]
"""Told how many queries are done, and how many there are."""


class TopHits(NamedTuple):
    rows: Array
    scores: Array


@dataclass
class Sweep:
    """The queries of one table, run with several settings on one moment of an index."""

    table: Path
    settings: list[Method]
    pictures: int
    depth: int
    """How many hits of each query are kept, for each method's fixed setting."""
    relevant: dict[int, Sequence[int]] = field(default_factory=dict)
    """By a query's line in the table, the rows that it should find. An example's own row is no answer."""
    hits: dict[str, dict[int, TopHits]] = field(default_factory=dict)
    """By method and line."""
    entries: dict[int, lookup.Entry] = field(default_factory=dict)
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
    def start(cls, engine: Engine, table: Path, settings: Sequence[Method | str], depth: int) -> Self:
        if not settings:
            raise InputError("a sweep needs at least one method")
        if not len(engine.snapshot.rows):
            raise InputError("the index has no pictures yet: run `sketchfind index DIR`")
        chosen = [method_named(each) if isinstance(each, str) else each for each in settings]
        return cls(table, chosen, len(engine.snapshot.rows), depth)

    def answers(self, line: int) -> Sequence[int]:
        """The rows that count as right for the query on this line."""
        return self.relevant[line]

    def rankings(self, engine: Engine, query: Query, lines: Sequence[int]) -> Iterator[Ranking]:
        """The whole ranking for each setting in turn. Its top is kept for these lines of the table."""
        for place, setting in enumerate(self.settings):
            ranking = engine.rank(query, setting)
            name = method_name(setting)
            search = ranking.search
            self.coverage = min(self.coverage, search.remarks.coverage)
            self.warnings += [note for note in search.remarks.notes if note not in self.warnings]
            if self.depth and lines and place in self.fixed:
                best = best_first(ranking.scores, engine.snapshot.keys, search.rows, self.depth)
                self.hits[name] |= dict.fromkeys(lines, TopHits(search.rows[best], ranking.scores[best]))
            yield ranking

    def look_up_entries(self, engine: Engine) -> None:
        rows: set[int] = set().union(*self.relevant.values())
        for hits in self.hits.values():
            rows.update(row for top in hits.values() for row in top.rows.tolist())
        found = lookup.entries(engine.connection, sorted(rows))
        self.entries = {row: copies[0] for row, copies in found.items()}


@contextmanager
def at_line(table: Path, line: int) -> Iterator[None]:
    """Add the place in the table to any complaint about the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{table}, line {line}: {error}") from error
