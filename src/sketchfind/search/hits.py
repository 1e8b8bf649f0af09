"""What a search returns."""

import html
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from sketchfind.media.encoding import data_url
from sketchfind.query.crops import Box
from sketchfind.query.declared import Sort
from sketchfind.query.stored_crops import stored_crop
from sketchfind.store import lookup
from sketchfind.store.database import Database
from sketchfind.store.lookup import Entry
from sketchfind.store.timeline import Month

Fit: TypeAlias = Literal["good", "fair", "poor"]

_SHOWN_IN_NOTEBOOKS = 100


@dataclass(frozen=True)
class Hit(Entry):
    rank: int
    """Counted from 1."""
    score: float
    """Higher is better. Scores compare only within one search."""
    fit: Fit | None
    """The score in a word, if the method can tell."""
    box: Box | None
    """Where a part matched, if it fitted better than the whole picture."""
    copies: tuple[Path, ...]
    """With `fold` or `stack`: the identical copies, and the RAW twin, that this hit stands for."""
    stack: tuple["Hit", ...]
    """With `stack`: the other, nearly identical pictures that this hit stands for, the best first."""
    stack_size: int
    """How many pictures it stands for, itself included, even if `stack_limit` cut the list."""
    _index: Path = field(repr=False, compare=False)

    def thumbnail(self, *, part: bool = False) -> bytes:
        """The stored JPEG. With `part`, that of the part that matched, if one did."""
        with closing(Database(self._index)) as database, database.reading() as connection:
            row = lookup.row_of(connection, self.id)
            return (
                stored_crop(connection, row, self.box)
                if part and self.box
                else lookup.thumbnail(connection, row)
            )

    def fields(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {"stack": [member.fields() for member in self.stack]}

    def _repr_html_(self) -> str:
        source = data_url(self.thumbnail(part=True), "image/jpeg")
        return (
            '<figure style="display: inline-block; margin: 4px; font-size: small">'
            f'<img src="{source}" style="height: 140px" alt="">'
            f"<figcaption>{self.rank}. {html.escape(self.path.name)}</figcaption></figure>"
        )


@dataclass(eq=False, repr=False)
class Overview:
    """What a list of hits says of itself, on every page."""

    total: int
    """How many distinct pictures were ranked."""
    length: int
    """How many hits the whole list has."""
    coverage: float
    """The share of the searched pictures that had every feature the method wanted."""
    notes: list[str]
    """What was missing or left out, in words for the user."""
    order: Sort
    """The `sort` that was used."""
    ranked: bool
    """Whether there was a sketch, an example or words to score by."""
    revision: int
    """That of the index when the list was made."""
    months: list[Month]
    """For a list by date, how many hits each month has, in the list's order."""
    passing: int
    """How many pictures pass the filter."""
    unanalysed: int
    """How many of those lack a feature that the method wanted."""
    nothing_fits: bool
    """Even the best hit is a poor fit."""
    unused: list[str]
    """With `lenient`: the parts of the query that the method cannot use."""
    missing: list[str]
    """With `lenient`: the ids of the examples that are gone."""
    listing: str | None = None
    """With `hold`: the token that gives more pages of this very list."""


class Results(list[Hit], Overview):
    """One page of hits. A notebook shows them as thumbnails."""

    def __init__(self, hits: Iterable[Hit], overview: Overview) -> None:
        super().__init__(hits)
        vars(self).update(vars(overview), notes=list(overview.notes))

    def fields(self) -> dict[str, Any]:
        """All but the hits. In JSON the order can have the name that a list needs for its method."""
        return {"sort" if name == "order" else name: value for name, value in vars(self).items()}

    def _repr_html_(self) -> str:
        return "".join(hit._repr_html_() for hit in self[:_SHOWN_IN_NOTEBOOKS]) or "No picture matches."
