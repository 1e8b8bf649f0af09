"""Judges methods by how well each query finds all the pictures of its class."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import average_precision, nmrr, precision_at
from sketchfind.evaluation.queries import Queries
from sketchfind.evaluation.sweep import Step, Sweep
from sketchfind.evaluation.topics import Source, Topic, Topics, read_topics
from sketchfind.library import Library
from sketchfind.search.engine import Engine, Ranking
from sketchfind.search.method import Method
from sketchfind.store.naming import describe_unmatched
from sketchfind.store.words import fold

FIGURES = ("average_precision", "precision_at_10", "nmrr", "first_rank")


@dataclass
class ClassSweep(Sweep):
    examples: dict[int, set[int]] = field(default_factory=dict)
    """By line, the rows of the query's own examples, which are no answer."""
    figures: Array = field(default_factory=lambda: np.empty((0, 0, len(FIGURES))))
    """Queries x settings x FIGURES."""

    def answers(self, line: int) -> Sequence[int]:
        return [row for row in self.relevant[line] if row not in self.examples[line]]

    def means(self, place: int, queries: Sequence[int] | slice = slice(None)) -> dict[str, float]:
        """The figures of the setting at this place in `settings`, over these places in `rows`."""
        means = self.figures[:, place][queries].mean(axis=0).tolist()
        return dict(zip(("map", "precision_at_10", "anmrr"), means, strict=False))

    def per_query(self, place: int) -> dict[str, Array]:
        return {"map": self.figures[:, place, 0], "precision_at_10": self.figures[:, place, 1]}

    def clusters(self) -> list[list[int]]:
        groups = defaultdict(list)
        for place, row in enumerate(self.rows):
            groups[row["class"].casefold()].append(place)
        return list(groups.values())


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
    library: Library, table: Source, method: Method | str = "auto", *, step: Step = lambda *_: None
) -> ClassResult:
    """`sweep_classes` for one setting."""
    return ClassResult.of(sweep_classes(library, table, [method], depth=0, step=step))


def sweep_classes(
    library: Library,
    table: Source | Topics,
    settings: Sequence[Method | str],
    *,
    classes: Source | None = None,
    depth: int = 100,
    step: Step = lambda *_: None,
) -> ClassSweep:
    """Rank the pictures of each query's `class` with each setting. `evaluate` describes the arguments."""
    topics = read_topics(table)
    if topics.answer != "class":
        raise InputError(f'{topics} has no "class" column, or has a "photo" column too')
    with library.engine() as engine:
        sweep = ClassSweep.start(engine, topics, settings, depth)
        queries = Queries(engine, topics)
        _find_answers(engine, sweep, queries, classes)
        places = {row.line: place for place, row in enumerate(sweep.rows)}
        most_relevant = max(len(sweep.answers(line)) for line in places)
        sweep.figures = np.empty((len(places), len(settings), len(FIGURES)))
        for done, topic in enumerate(topic for group in queries.grouped(sweep.rows) for topic in group):
            step(done, len(places))
            answers = np.array(sweep.answers(topic.line))
            cutoff = min(4 * len(answers), 2 * most_relevant)
            with topics.at_line(topic.line):
                query = queries.filtered(queries.query(topic), queries.filter(topic))
                rankings = sweep.rankings(engine, query, [topic.line])
                sweep.figures[places[topic.line]] = [_figures(each, answers, cutoff) for each in rankings]
        sweep.look_up_entries(engine)
    return sweep


def _find_answers(engine: Engine, sweep: ClassSweep, queries: Queries, classes: Source | None) -> None:
    """A topic counts if its class has a picture other than its own examples."""
    topics = sweep.topics
    if classes is not None:
        members = _listed_members(engine, read_topics(classes, ["file"]), sweep.warnings)
    elif "file" in topics.parts:
        members = _listed_members(engine, topics, sweep.warnings)
    else:
        members = {name: _tagged(engine, name) for name in {row["class"].casefold() for row in topics.rows}}
        if {"words", "filter"} & set(topics.parts):
            sweep.warnings.append(
                "the classes come from tags and folders, which words and filters can search"
            )
    seen, unanswered = set(), []
    for row in topics.rows:
        name = row["class"].casefold()
        own = _own_examples(queries, row, topics.parts)
        if "file" in topics.parts and (not own or (name, *own) in seen):
            continue
        seen.add((name, *own))
        if any(member not in own for member in members.get(name, ())):
            sweep.rows.append(row)
            sweep.examples[row.line], sweep.relevant[row.line] = own, members[name]
        elif "file" not in topics.parts:
            unanswered.append(row)
    if not sweep.rows:
        raise InputError(
            f"{topics} names no two indexed pictures of one class"
            if "file" in topics.parts
            else f"no indexed picture is in a class of {topics}: list them as file,class and give --classes"
        )
    if unanswered:
        first = unanswered[0]
        sweep.warnings.append(
            f"{topics}: {len(unanswered):,} of the queries are left out, since no indexed picture is in their"
            f" class, such as line {first.line} ({first['class']!r})"
        )


def _own_examples(queries: Queries, row: Topic, parts: Sequence[str]) -> set[int]:
    if "file" in parts:
        return set(queries.rows_named(row["file"])[:1])
    cells = (cell for part in ("like", "unlike") if part in parts for cell in row.listed(part))
    return {
        each
        for cell in cells
        if isinstance(cell, str | os.PathLike)
        for each in queries.rows_named(str(cell))
    }


def _listed_members(engine: Engine, listing: Topics, warnings: list[str]) -> dict[str, list[int]]:
    """From `file,class` rows. A file with several pages or frames stands for its first."""
    names = Queries(engine, listing)
    members = defaultdict(set)
    unmatched = []
    for row in listing.rows:
        if not (rows := names.rows_named(row["file"])):
            unmatched.append((row.line, row["file"]))
        elif row["class"]:
            members[row["class"].casefold()].add(rows[0])
    if unmatched:
        warnings.append(describe_unmatched(listing.name, unmatched))
    return {name: sorted(rows) for name, rows in members.items()}


def _tagged(engine: Engine, name: str) -> list[int]:
    """The rows that have this whole tag, or lie in a folder of this name."""
    rows = set(engine.rows_tagged(name).tolist())
    with suppress(InputError):  # a name without letters or digits
        phrase = name.replace('"', '""')
        near = engine.rows_meeting(engine.query(filter=f'folder:"{phrase}"').condition).tolist()
        for row, copies in engine.entries(near).items():
            if any(fold(each.path.parent.name) == fold(name) for each in copies):
                rows.add(row)
    return sorted(rows)


def _figures(ranking: Ranking, answers: Array, cutoff: int) -> tuple[float, float, float, float]:
    ranks, ties = ranking.ranks_of(answers)
    return average_precision(ranks), precision_at(10, ranks, ties), float(nmrr(ranks, cutoff)), ranks.min()
