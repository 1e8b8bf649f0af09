"""Judges a method by the rank at which each sketch finds the one photo that it shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sketchfind.errors import InputError
from sketchfind.evaluation.metrics import RankSummary, summarise_ranks
from sketchfind.library import Library
from sketchfind.search.method import Method
from sketchfind.store.lookup import rows_of_file
from sketchfind.store.naming import FileNames, describe_unmatched
from sketchfind.tables import read_table


@dataclass(frozen=True)
class KnownItemResult:
    pictures: int
    summary: RankSummary
    ranks: list[float | None]
    """One a row of the table. None is a miss."""
    coverage: float
    warnings: list[str]


def evaluate_known_items(
    library: Library,
    table: Path,
    method: Method | str = "auto",
    *,
    columns: Sequence[str] = (),
    step: Callable[[int, int], object] = lambda *_: None,
) -> KnownItemResult:
    """`table` has `sketch,photo` rows. Of `words` and `filter`, only those named in `columns` are used."""
    rows = read_table(table, ["sketch", "photo", *columns])
    if not rows:
        raise InputError(f"{table} has no queries")
    ranks: list[float | None] = []
    unmatched, notes, coverage = [], set(), 1.0
    with library.engine() as engine:
        names = FileNames(engine.connection, table.parent)
        for row in rows:
            step(len(ranks), len(rows))
            if (file := names.find(row["photo"])) is None:
                unmatched.append((row.line, row["photo"]))
                ranks.append(None)
                continue
            try:
                sketch = table.parent / row["sketch"].replace("\\", "/")
                query = engine.query(sketch, text=row.cells.get("words"), filter=row.cells.get("filter"))
                ranking = engine.rank(query, method)
            except InputError as error:
                raise InputError(f"{table}, line {row.line}: {error}") from error
            ranks.append(ranking.rank_of(rows_of_file(engine.connection, file)))
            coverage = min(coverage, ranking.search.remarks.coverage)
            notes.update(ranking.search.remarks.notes)
        pictures = len(engine.snapshot.rows)
    warnings = [describe_unmatched(table, unmatched) + "; these count as misses"] if unmatched else []
    return KnownItemResult(
        pictures, summarise_ranks(ranks, pictures), ranks, coverage, warnings + sorted(notes)
    )
