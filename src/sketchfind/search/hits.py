"""What a search returns, and how ranked rows become hits."""

import html
import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sketchfind.arrays import Array
from sketchfind.media.encoding import data_url
from sketchfind.search.context import Search
from sketchfind.search.paging import groups_on_page
from sketchfind.store import lookup
from sketchfind.store.database import Database
from sketchfind.store.lookup import Entry

_SHOWN_IN_NOTEBOOKS = 100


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


def list_hits(search: Search, rows: Array, scores: Array, page: slice, *, fold: bool) -> list[Hit]:
    """`rows` and their `scores` are the ranking, best first."""
    groups = groups_on_page(search, rows, page, fold=fold)
    entries = lookup.entries_at(search.connection, [each.places[0] for each in groups])
    return [
        Hit(
            **vars(entry),
            rank=rank,
            score=float(scores[group.position]) + 0.0,  # no minus zero
            copies=tuple(Path(os.fsdecode(other.path)) for other in group.places[1:]),
            _index=search.snapshot.index,
        )
        for rank, (entry, group) in enumerate(zip(entries, groups, strict=True), page.start + 1)
    ]
