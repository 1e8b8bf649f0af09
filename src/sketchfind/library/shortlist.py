"""The pictures that the user has put aside."""

import re
from collections.abc import Iterable
from contextlib import suppress

from sketchfind.errors import NotFound
from sketchfind.files.paths import absolute
from sketchfind.library.base import AnyPath, Base
from sketchfind.store import lookup, shortlist
from sketchfind.store.database import Database
from sketchfind.store.lookup import Entry


class Shortlist:
    """Kept by picture id, so it follows a moved file, and a deleted one is back in it once restored.

    A picture is named by a hit, an id, or an indexed file's path, which stands for all its pages or moments.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, *pictures: Entry | AnyPath) -> None:
        """If one is not in the library, none is added."""
        ids = self._ids_of(pictures)
        with self._database.reading() as connection:
            for picture_id in ids:
                lookup.row_of(connection, picture_id)
        shortlist.change(self._database.path, add=ids)

    def remove(self, *pictures: Entry | AnyPath) -> None:
        shortlist.change(self._database.path, remove=self._ids_of(pictures))

    def clear(self) -> None:
        self.remove(*self.ids())

    def ids(self) -> list[str]:
        """The latest first, also those of pictures that have left the library."""
        return shortlist.ids(self._database.path)

    def entries(self) -> list[Entry]:
        """The latest first. Of identical copies, one that is online stands for all."""
        rows = []
        with self._database.reading() as connection:
            for picture_id in self.ids():
                with suppress(NotFound):
                    rows.append(lookup.row_of(connection, picture_id))
            copies = lookup.entries(connection, rows)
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
