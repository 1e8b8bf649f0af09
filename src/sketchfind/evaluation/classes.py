"""Judges search by example: each picture in turn is the query, and the others of its class are relevant."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import average_precision, nmrr, precision_at
from sketchfind.evaluation.sweep import Step, Sweep, at_line
from sketchfind.files.tables import Row, read_table
from sketchfind.library import Library
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.store import lookup
from sketchfind.store.naming import FileNames, describe_unmatched

FIGURES = ("average_precision", "precision_at_10", "nmrr", "first_rank")


@dataclass
class ClassSweep(Sweep):
    rows: list[Row] = field(default_factory=list)
    """The table's rows that are queries."""
    examples: dict[int, int] = field(default_factory=dict)
    """By line, the example's row in the index."""
    figures: Array = field(default_factory=lambda: np.empty((0, 0, len(FIGURES))))
    """Queries x settings x FIGURES."""

    def answers(self, line: int) -> Sequence[int]:
        return [row for row in self.relevant[line] if row != self.examples[line]]

    def means(self, place: int, queries: Sequence[int] | slice = slice(None)) -> dict[str, float]:
        """The figures of the setting at this place in `settings`, over these places in `rows`."""
        means = self.figures[:, place][queries].mean(axis=0).tolist()
        return dict(zip(("map", "precision_at_10", "anmrr"), means, strict=False))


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

    @classmethod
    def of(cls, sweep: ClassSweep, place: int = 0) -> "ClassResult":
        """The result for one of a sweep's settings."""
        means = sweep.means(place)
        return cls(sweep.pictures, len(sweep.rows), **means, coverage=sweep.coverage, warnings=sweep.warnings)


def evaluate_classes(
    library: Library, table: Path, method: Method | str = "auto", *, step: Step = lambda *_: None
) -> ClassResult:
    """`sweep_classes` for one setting."""
    return ClassResult.of(sweep_classes(library, table, [method], depth=0, step=step))


def sweep_classes(
    library: Library,
    table: Path,
    settings: Sequence[Method | str],
    *,
    depth: int = 100,
    step: Step = lambda *_: None,
) -> ClassSweep:
    """`table` has `file,class` rows. A picture that is alone in its class is no query.

    `depth` hits of each query are kept for the report and the run files.
    """
    with library.engine() as engine:
        sweep = ClassSweep.start(engine, Path(table), settings, depth)
        _read_classes(engine, sweep)
        sweep.look_up_entries(engine)
        most_relevant = max(map(len, sweep.relevant.values())) - 1
        sweep.figures = np.empty((len(sweep.rows), len(settings), len(FIGURES)))
        for place, row in enumerate(sweep.rows):
            step(place, len(sweep.rows))
            own = sweep.examples[row.line]
            answers = np.array(sweep.answers(row.line))
            cutoff = min(4 * len(answers), 2 * most_relevant)
            with at_line(sweep.table, row.line):
                rankings = sweep.rankings(engine, engine.query(like=sweep.entries[own].id), [row.line])
                sweep.figures[place] = [_figures(ranking, answers, cutoff) for ranking in rankings]
        sweep.look_up_entries(engine)
    return sweep


def _read_classes(engine: Engine, sweep: ClassSweep) -> None:
    names = FileNames(engine.connection, sweep.table.parent)
    unmatched = []
    classes: dict[str, dict[int, Row]] = defaultdict(dict)
    for row in read_table(sweep.table, ["file", "class"]):
        if (file := names.find(row["file"])) is None:
            unmatched.append((row.line, row["file"]))
        elif row["class"]:
            classes[row["class"].casefold()].setdefault(lookup.rows_of_file(engine.connection, file)[0], row)
    for members in classes.values():
        if len(shared := sorted(members)) > 1:
            for own, row in members.items():
                sweep.rows.append(row)
                sweep.examples[row.line], sweep.relevant[row.line] = own, shared
    if not sweep.rows:
        raise InputError(f"{sweep.table} names no two indexed pictures of one class")
    if unmatched:
        sweep.warnings.append(describe_unmatched(sweep.table, unmatched))


def _figures(ranking: Ranking, answers: Array, cutoff: int) -> tuple[float, float, float, float]:
    scores = ranking.scores[np.searchsorted(ranking.search.rows, answers)]
    ordered = np.sort(ranking.scores)
    worse, not_better = np.searchsorted(ordered, scores, "left"), np.searchsorted(ordered, scores, "right")
    ties = not_better - worse
    ranks = np.where(np.isfinite(scores), len(ordered) - not_better + (ties + 1) / 2, np.inf)
    return average_precision(ranks), precision_at(10, ranks, ties), float(nmrr(ranks, cutoff)), ranks.min()
