"""Judges methods by the rank at which each query finds the one photo that it stands for."""

import math
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import RankSummary, summarise_ranks
from sketchfind.evaluation.queries import Queries
from sketchfind.evaluation.sweep import Step, Sweep
from sketchfind.evaluation.topics import Source, Topic, Topics, read_topics
from sketchfind.ink.drawing import Drawing
from sketchfind.ink.read import read_as_given
from sketchfind.library import Library
from sketchfind.methods.auto import Auto
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.store.naming import describe_unmatched


class TextOnly(NamedTuple):
    """What a filter finds on its own."""

    hits: int
    rank: float


@dataclass
class KnownItemSweep(Sweep):
    cutoff: int = 0
    """NMRR's K."""
    ranks: Array = field(default_factory=lambda: np.empty((0, 0)))
    """Queries x settings. Infinity is a miss."""
    unfiltered_ranks: Array = field(default_factory=lambda: np.empty((0, 0)))
    """The ranks without each query's filter. Measured only when hits are kept, for the report."""
    text_only: dict[int, TextOnly] = field(default_factory=dict)
    """By line, for the queries with a filter. Measured only when hits are kept."""
    stroke_ranks: dict[int, Array] = field(default_factory=dict)
    """By percentage, the ranks when only that share of each sketch's strokes has been drawn."""

    def summary(self, ranks: Array) -> RankSummary:
        return summarise_ranks(ranks, self.pictures, self.cutoff)

    def per_query(self, place: int) -> dict[str, Array]:
        ranks = self.ranks[:, place]
        return {"recall@1": ranks <= 1, "recall@10": ranks <= 10, "mrr": 1 / ranks}

    def clusters(self) -> list[list[int]]:
        groups: dict[object, list[int]] = defaultdict(list)
        for place, row in enumerate(self.rows):
            groups[tuple(self.relevant[row.line]) or row["photo"]].append(place)
        return list(groups.values())


@dataclass(frozen=True)
class KnownItemResult:
    pictures: int
    summary: RankSummary
    ranks: list[float | None]
    """One for each query. None is a miss."""
    coverage: float
    warnings: list[str]

    @classmethod
    def of(cls, sweep: KnownItemSweep, place: int = 0) -> "KnownItemResult":
        """The result for one of a sweep's settings."""
        ranks = sweep.ranks[:, place]
        return cls(sweep.pictures, sweep.summary(ranks), listed(ranks), sweep.coverage, sweep.warnings)


def listed(ranks: Array) -> list[float | None]:
    """With None for a miss, since JSON and spreadsheets have no infinity."""
    return [None if rank == np.inf else rank for rank in ranks.tolist()]


def evaluate_known_items(
    library: Library,
    table: Source,
    method: Method | str = "auto",
    *,
    parts: Sequence[str] = (),
    columns: Sequence[str] = (),
    cutoff: int | None = None,
    step: Step = lambda *_: None,
) -> KnownItemResult:
    """`sweep_known_items` for one setting."""
    topics = read_topics(table, parts, columns)
    return KnownItemResult.of(sweep_known_items(library, topics, [method], cutoff=cutoff, depth=0, step=step))


def sweep_known_items(
    library: Library,
    table: Source | Topics,
    settings: Sequence[Method | str],
    *,
    columns: Sequence[str] = (),
    cutoff: int | None = None,
    strokes: Sequence[int] = (),
    depth: int = 100,
    step: Step = lambda *_: None,
) -> KnownItemSweep:
    """Rank each query's `photo` with each setting. `evaluate` describes the arguments."""
    topics = read_topics(table, columns=columns)
    if topics.answer != "photo":
        raise InputError(f'{topics} has no "photo" column')
    if cutoff is not None and cutoff < 1:
        raise InputError(f"the cutoff must be at least 1, not {cutoff}")
    if not all(0 < share <= 100 for share in strokes):
        raise InputError("a share of the strokes is a percentage from 1 to 100")
    with library.engine() as engine:
        sweep = KnownItemSweep.start(engine, topics, settings, depth)
        sweep.rows = topics.rows
        sweep.cutoff = cutoff or sweep.pictures
        sweep.ranks, sweep.unfiltered_ranks = np.full((2, len(sweep.rows), len(settings)), np.inf)
        sweep.stroke_ranks = {share: sweep.ranks.copy() for share in sorted({*strokes, 100}) if strokes}
        _Run(engine, sweep).run(step)
        sweep.look_up_entries(engine)
    return sweep


class _Run:
    def __init__(self, engine: Engine, sweep: KnownItemSweep) -> None:
        self._engine = engine
        self._sweep = sweep
        self._queries = Queries(engine, sweep.topics)
        self._places = {row.line: place for place, row in enumerate(sweep.rows)}

    def run(self, step: Step) -> None:
        sweep = self._sweep
        sweep.relevant = {row.line: self._queries.rows_named(row["photo"]) for row in sweep.rows}
        if lost := [(row.line, row["photo"]) for row in sweep.rows if not sweep.relevant[row.line]]:
            sweep.warnings.append(describe_unmatched(sweep.topics.name, lost) + "; these count as misses")
        done = 0
        for group in self._queries.grouped(row for row in sweep.rows if sweep.relevant[row.line]):
            step(done, len(sweep.rows))
            with sweep.topics.at_line(group[0].line):
                self._run_group(group)
            done += len(group)

    def _run_group(self, group: list[Topic]) -> None:
        """A table like the paper's repeats a sketch for each filter. It is read once, and no search is repeated."""
        sweep = self._sweep
        unfiltered = self._queries.query(group[0])
        by_filter: dict[str, list[Topic]] = defaultdict(list)
        for topic in group:
            by_filter[self._queries.filter(topic)].append(topic)
        if sweep.depth and unfiltered.parts():
            by_filter.setdefault("", [])
        for text, topics in by_filter.items():
            query = self._queries.filtered(unfiltered, text)
            places = [self._places[topic.line] for topic in topics]
            for setting, ranking in enumerate(
                sweep.rankings(self._engine, query, [each.line for each in topics])
            ):
                ranks = self._ranks(ranking, topics if text else group)
                sweep.ranks[places, setting] = [ranks[place] for place in places]
                if not text:
                    sweep.unfiltered_ranks[list(ranks), setting] = list(ranks.values())
            if sweep.stroke_ranks and topics:
                self._run_first_strokes(query, topics)
            if sweep.depth and query.condition:
                ranking = self._engine.rank(Query(condition=query.condition), Auto())
                for place, rank in self._ranks(ranking, topics).items():
                    sweep.text_only[sweep.rows[place].line] = TextOnly(len(ranking.scores), rank)

    def _run_first_strokes(self, query: Query, topics: list[Topic]) -> None:
        """What the page would have found part of the way through the drawing."""
        source = self._queries.parts(topics[0]).get("sketch")
        if source is None or not isinstance(drawing := read_as_given(source), Drawing):
            raise InputError(
                "a share of the strokes needs their order, which only stroke JSON and InkML have"
            )
        places = [self._places[topic.line] for topic in topics]
        by_count = {len(drawing.strokes): self._sweep.ranks}
        for share, ranks in self._sweep.stroke_ranks.items():
            count = math.ceil(share * len(drawing.strokes) / 100)
            if count in by_count:
                ranks[places] = by_count[count][places]
                continue
            by_count[count] = ranks
            begun = drawing.model_copy(update={"strokes": drawing.strokes[:count]})
            for place, setting in enumerate(self._sweep.settings):
                with suppress(InputError):  # too little is drawn to search with, which is a miss
                    ranking = self._engine.rank(replace(query, sketch=begun.to_sketch()), setting)
                    ranks[places, place] = list(self._ranks(ranking, topics).values())

    def _ranks(self, ranking: Ranking, topics: list[Topic]) -> dict[int, float]:
        """By each topic's place. Each target is looked up once, which takes as long as a quick method's search."""
        targets = {self._places[each.line]: tuple(self._sweep.relevant[each.line]) for each in topics}
        ranks = {target: ranking.rank_of(target) or np.inf for target in set(targets.values())}
        return {place: ranks[target] for place, target in targets.items()}
