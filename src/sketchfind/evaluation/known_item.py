"""Judges methods by the rank at which each sketch finds the one photo that it shows."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import RankSummary, summarise_ranks
from sketchfind.evaluation.previews import sketch_preview
from sketchfind.evaluation.sweep import Step, Sweep, at_line
from sketchfind.files.tables import Row, read_table
from sketchfind.ink.read import read_sketch
from sketchfind.library import Library
from sketchfind.methods.auto import Auto
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.store.lookup import rows_of_file
from sketchfind.store.naming import FileNames, describe_unmatched


class TextOnly(NamedTuple):
    """What a filter finds without a sketch."""

    hits: int
    rank: float


@dataclass
class KnownItemSweep(Sweep):
    rows: list[Row] = field(default_factory=list)
    """The table's, each a query."""
    columns: Sequence[str] = ()
    cutoff: int = 0
    """NMRR's K."""
    ranks: Array = field(default_factory=lambda: np.empty((0, 0)))
    """Queries x settings. Infinity is a miss."""
    unfiltered_ranks: Array = field(default_factory=lambda: np.empty((0, 0)))
    """The same without each query's filter. Measured only when hits are kept, for the report."""
    text_only: dict[int, TextOnly] = field(default_factory=dict)
    """By line, for the queries with a filter. Likewise."""
    previews: dict[int, bytes] = field(default_factory=dict)
    """By line, the sketch as a small PNG. Likewise."""

    def summary(self, ranks: Array) -> RankSummary:
        return summarise_ranks(ranks, self.pictures, self.cutoff)


@dataclass(frozen=True)
class KnownItemResult:
    pictures: int
    summary: RankSummary
    ranks: list[float | None]
    """One a row of the table. None is a miss."""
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
    table: Path,
    method: Method | str = "auto",
    *,
    columns: Sequence[str] = (),
    cutoff: int | None = None,
    step: Step = lambda *_: None,
) -> KnownItemResult:
    """`sweep_known_items` for one setting."""
    return KnownItemResult.of(
        sweep_known_items(library, table, [method], columns=columns, cutoff=cutoff, depth=0, step=step)
    )


def sweep_known_items(
    library: Library,
    table: Path,
    settings: Sequence[Method | str],
    *,
    columns: Sequence[str] = (),
    cutoff: int | None = None,
    depth: int = 100,
    step: Step = lambda *_: None,
) -> KnownItemSweep:
    """`table` has `sketch,photo` rows. Of `words` and `filter`, only those named in `columns` are used.

    `cutoff` is NMRR's K, by default the number of pictures. `depth` hits of each query are kept for the report
    and the run files; with 0, the work that only those need is left out.
    """
    table = Path(table)
    rows = read_table(table, ["sketch", "photo", *columns])
    if not rows:
        raise InputError(f"{table} has no queries")
    if cutoff is not None and cutoff < 1:
        raise InputError(f"the cutoff must be at least 1, not {cutoff}")
    with library.engine() as engine:
        sweep = KnownItemSweep.start(engine, table, settings, depth)
        sweep.rows = rows
        sweep.columns = columns
        sweep.cutoff = cutoff or sweep.pictures
        sweep.ranks, sweep.unfiltered_ranks = np.full((2, len(rows), len(settings)), np.inf)
        done = 0
        for path, queries in _queries_by_sketch(engine, sweep).items():
            step(done, len(rows))
            _run_sketch(engine, sweep, path, queries)
            done += len(queries)
        sweep.look_up_entries(engine)
    return sweep


def _queries_by_sketch(engine: Engine, sweep: KnownItemSweep) -> dict[Path, dict[int, Query]]:
    """Find the targets, and check all that can be checked before hours go into searching.

    Each sketch's queries, still without it, are given by their place in the table.
    """
    names = FileNames(engine.connection, sweep.table.parent)
    unmatched = []
    queries: dict[Path, dict[int, Query]] = defaultdict(dict)
    for place, row in enumerate(sweep.rows):
        file = names.find(row["photo"])
        sweep.relevant[row.line] = [] if file is None else rows_of_file(engine.connection, file)
        if file is None:
            unmatched.append((row.line, row["photo"]))
            continue
        with at_line(sweep.table, row.line):
            path = sweep.table.parent / row["sketch"].replace("\\", "/")
            if not os.path.isfile(path):  # noqa: PTH113 (never raises)
                raise InputError(f"there is no sketch file {path}" if row["sketch"] else "it names no sketch")
            queries[path][place] = engine.query(text=row.cells.get("words"), filter=row.cells.get("filter"))
    if unmatched:
        sweep.warnings.append(describe_unmatched(sweep.table, unmatched) + "; these count as misses")
    return queries


def _run_sketch(engine: Engine, sweep: KnownItemSweep, path: Path, queries: dict[int, Query]) -> None:
    """A table like the paper's repeats a sketch for each filter. It is read once, and no search is run twice."""
    lines = {place: sweep.rows[place].line for place in queries}
    with at_line(sweep.table, min(lines.values())):
        sketch = read_sketch(path)
    unfiltered = {place: replace(query, condition=None) for place, query in queries.items() if sweep.depth}
    for query in dict.fromkeys([*queries.values(), *unfiltered.values()]):
        as_given, without_filter = (
            [place for place, each in group.items() if each == query] for group in (queries, unfiltered)
        )
        with at_line(sweep.table, lines[(as_given or without_filter)[0]]):
            rankings = sweep.rankings(
                engine, replace(query, sketch=sketch), [lines[each] for each in as_given]
            )
            for setting, ranking in enumerate(rankings):
                for ranks, places in (sweep.ranks, as_given), (sweep.unfiltered_ranks, without_filter):
                    for place in places:
                        ranks[place, setting] = _rank(ranking, sweep.relevant[lines[place]])
    if sweep.depth:
        sweep.previews |= dict.fromkeys(lines.values(), sketch_preview(sketch))
        for place, query in queries.items():
            if query.condition:
                ranking = engine.rank(Query(condition=query.condition), Auto())
                line = lines[place]
                sweep.text_only[line] = TextOnly(len(ranking.scores), _rank(ranking, sweep.relevant[line]))


def _rank(ranking: Ranking, target: Sequence[int]) -> float:
    return ranking.rank_of(list(target)) or np.inf
