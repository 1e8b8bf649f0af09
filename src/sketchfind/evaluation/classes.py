"""Judges search by example: each picture in turn is the query, and the others of its class are relevant."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import average_precision, nmrr
from sketchfind.library import Library
from sketchfind.search.method import Method
from sketchfind.search.ranking import mean_ranks
from sketchfind.store import lookup
from sketchfind.store.naming import FileNames, describe_unmatched
from sketchfind.tables import read_table


@dataclass(frozen=True)
class ClassResult:
    pictures: int
    queries: int
    map: float
    precision_at_10: float
    anmrr: float
    """With K = min(4 NG, 2 x the largest NG), where NG is a query's number of relevant pictures."""
    coverage: float
    warnings: list[str]


def evaluate_classes(
    library: Library,
    table: Path,
    method: Method | str = "auto",
    *,
    step: Callable[[int, int], object] = lambda *_: None,
) -> ClassResult:
    """`table` has `file,class` rows. A picture that is alone in its class is no query."""
    members: dict[str, set[int]] = defaultdict(set)
    unmatched, figures, notes, coverage = [], [], set(), 1.0
    with library.engine() as engine:
        names = FileNames(engine.connection, table.parent)
        for row in read_table(table, ["file", "class"]):
            if (file := names.find(row["file"])) is None:
                unmatched.append((row.line, row["file"]))
            elif row["class"]:
                members[row["class"].casefold()].add(lookup.rows_of_file(engine.connection, file)[0])
        queries = [(row, rows) for rows in members.values() if len(rows) > 1 for row in sorted(rows)]
        if not queries:
            raise InputError(f"{table} names no two indexed pictures of one class")
        most_relevant = max(map(len, members.values())) - 1
        for own, rows in queries:
            step(len(figures), len(queries))
            ranking = engine.rank(engine.query(like=lookup.entries(engine.connection, [own])[own][0]), method)
            ranks = np.where(np.isfinite(ranking.scores), mean_ranks(ranking.scores), np.inf)
            ranks = ranks[np.isin(ranking.search.rows, list(rows))]
            cutoff = min(4 * len(ranks), 2 * most_relevant)
            figures.append((average_precision(ranks), min(10, (ranks <= 10).sum()) / 10, nmrr(ranks, cutoff)))
            coverage = min(coverage, ranking.search.remarks.coverage)
            notes.update(ranking.search.remarks.notes)
        pictures = len(engine.snapshot.rows)
    mean_precision, precision_at_10, anmrr = np.mean(figures, axis=0).tolist()
    warnings = [describe_unmatched(table, unmatched)] if unmatched else []
    return ClassResult(
        pictures, len(queries), mean_precision, precision_at_10, anmrr, coverage, warnings + sorted(notes)
    )
