"""What a search returns."""

import base64
import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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
    _read_thumbnail: Callable[[str], bytes] = field(repr=False, compare=False)

    def thumbnail(self) -> bytes:
        """The stored JPEG."""
        return self._read_thumbnail(self.id)

    def fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def _repr_html_(self) -> str:
        source, caption = (
            base64.b64encode(self.thumbnail()).decode(),
            html.escape(f"{self.rank}. {self.path.name}"),
        )
        return (
            '<figure style="display: inline-block; margin: 4px; font-size: small">'
            f'<img src="data:image/jpeg;base64,{source}" style="height: 140px" alt=""><figcaption>{caption}</figcaption></figure>'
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
