"""Decides which pictures the rows of a tag table go to."""

import os
import sqlite3
from collections import defaultdict
from pathlib import Path

from sketchfind.indexing.tag_tables import TagRow, TagTable
from sketchfind.store import imported, versions
from sketchfind.store.describing import describe_contents
from sketchfind.store.imported import Imported
from sketchfind.store.naming import FileNames, describe_unmatched


def import_table(connection: sqlite3.Connection, table: TagTable) -> list[str]:
    """Replace what an earlier import of the same table gave. Returns warnings."""
    return _Import(connection, table).run()


class _Import:
    def __init__(self, connection: sqlite3.Connection, table: TagTable) -> None:
        self._connection = connection
        self._table = table
        names = FileNames(connection, table.path.parent)
        self._named = {row.name: self._locate(names.find(row.name)) for row in table.rows}
        self._known: set[bytes] = set()
        self._outdated: list[TagRow] = []

    def run(self) -> list[str]:
        table = self._table
        self._recognise_moved_table()
        before = imported.imported_from(self._connection, table.path)
        self._known = {each.digest for each in before}
        by_name = defaultdict(list)
        for each in before:
            by_name[each.name].append(each)
        after, unmatched = [], []
        for row in table.rows:
            digests = self._pictures_of(row, by_name[row.name])
            after += [Imported(digest, row.name, row.fields) for digest in digests]
            if not digests:
                unmatched.append((row.line, row.name))
        if unmatched:  # these may be the rows of an import that did not record its names
            named = {each.digest for each in after}
            after += [each for each in by_name[None] if each.digest not in named]
        imported.replace_table(self._connection, table.path, after)
        describe_contents(self._connection, {each.digest for each in before + after})
        warnings = [describe_unmatched(table.path, unmatched)] if unmatched else []
        if self._outdated:
            first = self._outdated[0]
            warnings.append(
                f"{table.path}: {len(self._outdated):,} rows, from line {first.line} ({first.name!r}), are unchanged "
                "but now name other photos; they stay with the photos that they were imported for"
            )
        return table.warnings + warnings

    def _pictures_of(self, row: TagRow, before: list[Imported]) -> list[bytes]:
        """`before` is where rows with this name went last time. They stay there unless the row says otherwise."""
        if row.digest:
            return [row.digest, *versions.absent_versions(self._connection, row.digest)]
        earlier = [each.digest for each in before]
        if (named := self._named[row.name]) is None:
            return earlier
        path, digest = named
        if earlier and digest not in earlier:
            if not any(path in versions.vacated_by(self._connection, each) for each in earlier):
                return earlier  # a namesake in another folder
            unchanged = [each.digest for each in before if each.fields == row.fields]
            is_present = any(versions.is_present(self._connection, each) for each in unchanged)
            # A photo that the table never knew may be a replacement, or an edit that was not recognised.
            if is_present or (unchanged and digest in self._known):
                self._outdated.append(row)
                return unchanged
        absent = [
            each.digest
            for each in before
            if each.fields == row.fields and not versions.is_present(self._connection, each.digest)
        ]
        return [digest, *versions.absent_versions(self._connection, digest), *absent]

    def _recognise_moved_table(self) -> None:
        """A table that has left its folder together with its pictures is still the same table."""
        here = self._table.path
        for old in imported.tables(self._connection):
            if old.name == here.name and old != here and not old.exists() and self._moved_from(old):
                imported.rename_table(self._connection, old, here)

    def _moved_from(self, old: Path) -> bool:
        old_folder, new_folder = (
            os.fsencode(os.path.join(each.parent, "")) for each in (old, self._table.path)
        )
        return any(
            old_folder + path.removeprefix(new_folder) in versions.vacated_by(self._connection, digest)
            for path, digest in filter(None, self._named.values())
        )

    def _locate(self, file: int | None) -> tuple[bytes, bytes] | None:
        return None if file is None else versions.path_and_hash(self._connection, file)
