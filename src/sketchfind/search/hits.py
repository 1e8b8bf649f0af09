"""What a search returns, and how ranked rows become hits."""

import html
import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sketchfind.media.encoding import data_url
from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.search.query import Query
from sketchfind.store import lookup
from sketchfind.store.database import Database
from sketchfind.store.lookup import Entry, Place

_SHOWN_IN_NOTEBOOKS = 100
_RAW_ENDINGS = {suffix[1:].encode() for suffix in RAW_SUFFIXES}


@dataclass(frozen=True)
class Hit(Entry):
    rank: int
    """Counted from 1."""
    score: float
    """Higher is better. Scores compare only within one search."""
    copies: tuple[Path, ...]
    """With `fold`: the identical copies, and the RAW twin, that this hit stands for."""
    _index: Path = field(repr=False, compare=False)

    def thumbnail(self) -> bytes:
        """The stored JPEG."""
        with closing(Database(self._index)) as database, database.reading() as connection:
            return lookup.thumbnail(connection, lookup.row_of(connection, self.id))

    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def _repr_html_(self) -> str:
        source = data_url(self.thumbnail(), "image/jpeg")
        return (
            '<figure style="display: inline-block; margin: 4px; font-size: small">'
            f'<img src="{source}" style="height: 140px" alt="">'
            f"<figcaption>{self.rank}. {html.escape(self.path.name)}</figcaption></figure>"
        )


class Results(list[Hit]):
    """The hits, best first. A notebook shows them as thumbnails."""

    def __init__(self, hits: Iterable[Hit], *, total: int, coverage: float, notes: list[str]) -> None:
        super().__init__(hits)
        self.total = total
        """How many distinct pictures were ranked."""
        self.coverage = coverage
        """The share of the searched pictures that had every feature the method wanted."""
        self.notes = notes
        """What was missing, in words for the user."""

    def _repr_html_(self) -> str:
        return "".join(hit._repr_html_() for hit in self[:_SHOWN_IN_NOTEBOOKS]) or "No picture matches."


def list_hits(
    connection: sqlite3.Connection,
    index: Path,
    query: Query,
    scores: dict[int, float],
    page: slice,
    *,
    fold: bool,
) -> list[Hit]:
    """`scores` holds rows, best first. Each gives a hit for each of its files, unless they are folded."""
    places = lookup.places(connection, list(scores), query.condition)
    own = os.fsencode(query.example.path) if query.example and query.example.path else None
    by_row = [(scores[row], [place for place in places[row] if place.path != own]) for row in scores]
    groups = _folded(by_row) if fold else [(score, [place]) for score, copies in by_row for place in copies]
    shown = groups[page]
    entries = lookup.entries_at(connection, [first for _, (first, *_) in shown])
    return [
        Hit(
            **vars(entry),
            rank=rank,
            score=score + 0.0,  # no minus zero
            copies=tuple(Path(os.fsdecode(other.path)) for other in others),
            _index=index,
        )
        for rank, (entry, (score, (_, *others))) in enumerate(
            zip(entries, shown, strict=True), page.start + 1
        )
    ]


def _folded(by_row: Sequence[tuple[float, list[Place]]]) -> list[tuple[float, list[Place]]]:
    """One group a picture, joined with that of its RAW or JPEG twin, in which the JPEG leads."""
    groups = []
    single: dict[tuple[bytes, bool], list[Place]] = {}
    for score, copies in by_row:
        if not copies:
            continue
        copies.sort(key=lambda place: place.offline)
        stem, _, ending = copies[0].path.rpartition(b".")
        is_raw = ending.lower() in _RAW_ENDINGS
        if not copies[0].is_frame and (twin := single.pop((stem, not is_raw), None)):
            twin[:] = [*twin, *copies] if is_raw else [*copies, *twin]
            continue
        groups.append((score, copies))
        if not copies[0].is_frame:
            single.setdefault((stem, is_raw), copies)
    return groups
