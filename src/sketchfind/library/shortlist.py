"""The pictures that the user has put aside."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sketchfind.errors import IndexUnavailable, NotFound
from sketchfind.files.paths import absolute
from sketchfind.library.base import AnyPath, Base
from sketchfind.store import lookup, shortlist
from sketchfind.store.database import Database
from sketchfind.store.lookup import Entry


class Shortlist:
    """Kept by picture id, so it follows a moved file, and a deleted one is back once restored. It follows edits too.

    A picture is named by a hit, an id, or an indexed file's path, which stands for all its pages or moments.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, *pictures: Entry | AnyPath) -> None:
        """If one is not in the library, none is added."""
        ids = self._ids_of(pictures)
        with self._database.reading() as connection:
            new = [shortlist.item_of(connection, lookup.row_of(connection, each)) for each in ids]
        shortlist.add(self._database.path, new)

    def remove(self, *pictures: Entry | AnyPath) -> None:
        shortlist.remove(self._database.path, self._ids_of(pictures))

    def clear(self) -> None:
        self.remove(*self.ids())

    def ids(self) -> list[str]:
        """The latest first, also those of pictures that have left the library."""
        return shortlist.ids(self._database.path)

    def entries(self) -> list[Entry]:
        """The latest first. Of identical copies, one that is online stands for all."""
        with self._database.reading() as connection:
            rows = {}
            for item in shortlist.items(self._database.path):
                try:
                    rows[lookup.row_of(connection, item.id)] = item
                except NotFound:
                    if (row := shortlist.row_of_edit(connection, item)) is not None:
                        rows[row] = item
            copies = lookup.entries(connection, list(rows))
            changed = {
                item.id: shortlist.item_of(connection, row)
                for row, item in rows.items()
                if (item.id, item.path) not in ((each.id, bytes(each.path)) for each in copies[row])
            }
        if changed:
            with suppress(IndexUnavailable):  # a read-only index can still be listed
                shortlist.replace(self._database.path, changed)
        return [min(copies[row], key=lambda entry: entry.offline) for row in rows]

    def _ids_of(self, pictures: Iterable[Entry | AnyPath]) -> list[str]:
        ids = []
        with self._database.reading() as connection:
            for picture in pictures:
                if isinstance(picture, Entry):
                    ids.append(picture.id)
                elif isinstance(picture, str) and re.fullmatch(lookup.PICTURE_ID, picture):
                    ids.append(picture)
                elif (file := lookup.file_at(connection, absolute(picture))) is not None:
                    found = lookup.entries(connection, lookup.rows_of_file(connection, file))
                    ids += [copies[0].id for copies in found.values()]
                else:
                    raise NotFound(f"{picture} is neither a picture's id nor an indexed file")
        return ids


class Shortlisting(Base):
    @property
    def shortlist(self) -> Shortlist:
        return Shortlist(self._database)
