"""Looks pictures up, and says what there is to ask for."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sketchfind.errors import NotFound
from sketchfind.files.paths import absolute
from sketchfind.library.reading import Reading
from sketchfind.query.crops import checked_box
from sketchfind.store import lookup, vocabulary
from sketchfind.store.lookup import Entry

if TYPE_CHECKING:
    from sketchfind.query.suggestions import Completion, Lead, Suggestion
    from sketchfind.search.options import Option
    from sketchfind.store.timeline import Month


class Neighbours(NamedTuple):
    """Both in the order of time."""

    before: list[Entry]
    after: list[Entry]


class Browsing(Reading):
    def entries(self, picture_id: str) -> list[Entry]:
        """A picture in each file that holds it."""
        with self._database.reading() as connection:
            row = lookup.row_of(connection, picture_id, self.view)
            return lookup.entries(connection, [row], view=self.view)[row]

    def thumbnail(self, picture_id: str, box: str | Sequence[float] | None = None) -> bytes:
        """A JPEG of the picture, or of what lies in a box. It is there even while the original is offline."""
        with self._database.reading() as connection:
            row = lookup.row_of(connection, picture_id, self.view)
            if box is None:
                return lookup.thumbnail(connection, row)
            from sketchfind.query.stored_crops import stored_crop

            return stored_crop(connection, row, checked_box(box))

    def neighbours(self, picture: Entry | str | os.PathLike[str], count: int = 6) -> Neighbours:
        """The `count` shots taken just before a hit, an id or an indexed file, and those just after it."""
        from sketchfind.store.timeline import shots_beside

        with self._database.reading() as connection:
            name = picture.id if isinstance(picture, Entry) else os.fspath(picture)
            if re.fullmatch(lookup.PICTURE_ID, name):
                rows = [lookup.row_of(connection, name, self.view)]
            else:
                file = lookup.file_at(connection, absolute(name))
                rows = [] if file is None else lookup.rows_of_file(connection, file)[:1]
            if not (places := lookup.places(connection, rows, view=self.view)):
                raise NotFound(f"{name} is not in the index")
            own = min(places[rows[0]], key=lambda place: place.date)
            before, after = (
                [
                    lookup.entry_at(connection, place, self.view)
                    for place in shots_beside(connection, own, count, self.view, later=later)
                ]
                for later in (False, True)
            )
            return Neighbours(before[::-1], after)

    def timeline(self, filter: str | Sequence[str] | None = None) -> list[Month]:
        """How many of the pictures that pass a filter each month has, from the oldest."""
        from sketchfind.store.timeline import count_months

        with self.engine() as engine:
            return count_months(engine.dates(engine.query(filter=filter).condition).earliest().months)

    def suggest(self, text: str) -> list[Suggestion]:
        """Filters for the dates, places, people, folders and tags that these words name, the likeliest first."""
        from sketchfind.query.suggestions import folder_words, suggest

        with self._snapshots.open() as (snapshot, connection):
            folders = snapshot.listed("folders", lambda: folder_words(connection))
            return suggest(connection, self.view, _clean(text), folders)

    def leads(self, picture_id: str) -> list[Lead]:
        """Filters for more pictures of the same day, place, people, tags, camera and folder."""
        from sketchfind.query.suggestions import leads

        return list(
            dict.fromkeys(lead for entry in self.entries(picture_id) for lead in leads(entry, self.view))
        )

    def complete_filter(self, typed: str, limit: int = 10) -> list[Completion]:
        """The filter with its last word completed to a tag, place or person, the most used first."""
        from sketchfind.query.suggestions import complete

        with self._database.reading() as connection:
            return complete(connection, self.view, _clean(typed), limit)

    def complete_tag(self, start: str, limit: int = 10) -> list[tuple[str, int]]:
        """The most used tags that begin so, each with its number of files."""
        with self._database.reading() as connection:
            return list(vocabulary.values(connection, self.view, "tag", start, prefix=True, limit=limit))

    def stored_choices(self) -> tuple[list[str], dict[Option, Sequence[int | str]]]:
        """What needs features of its own and has them: the optional methods, and the values of β, grid and size."""
        from sketchfind.features.edge_plan import EdgePlan
        from sketchfind.methods.shared_options import BETA, GRID, SIZE
        from sketchfind.methods.stored_edges import stored_plan

        methods, plan = list[str](), EdgePlan()
        if self._database.exists():
            with self._database.reading() as connection:
                methods, plan = self.info().methods, stored_plan(connection)
        grids = [f"{grid.angular}x{grid.radial}" for grid in plan.grids]
        return methods, {BETA: plan.betas, GRID: grids, SIZE: plan.sizes}


def _clean(text: str) -> str:
    """A command line may hold bytes that are not Unicode."""
    return text.encode(errors="replace").decode()
