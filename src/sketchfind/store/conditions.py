"""Conditions on files and pictures, as SQL whose values are always bound."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from sketchfind.store.folders import subtree
from sketchfind.store.words import fold

SHAPES = {
    "landscape": "picture.width > 1.05 * picture.height",
    "portrait": "picture.height > 1.05 * picture.width",
    "square": "max(picture.width, picture.height) <= 1.05 * min(picture.width, picture.height)",
    "panorama": "picture.width >= 2 * picture.height",
}
KINDS = {"photo": "picture.time IS NULL", "video": "picture.time IS NOT NULL"}


@dataclass(frozen=True)
class Condition:
    """An expression over the tables `file` and `picture`."""

    sql: str
    values: tuple[str | bytes | int, ...] = ()
    wanted: tuple[str, ...] = ()
    """The full-text queries that count towards relevance."""

    @property
    def reads_pictures(self) -> bool:
        """If not, it can be tested without the join."""
        return "picture." in self.sql


EVERYTHING = Condition("1")


def has_words(
    words: list[str], fields: Sequence[str], *, prefix: bool, secret: Sequence[str] = ()
) -> Condition:
    """The words, which come from `store.words` and so hold no quotes, follow each other in one of the fields.

    A tag does not count where the words are also in one of the `secret` fields.
    """

    def within(chosen: Sequence[str]) -> str:
        return f"{{{' '.join(chosen)}}} : {_phrase(words, prefix)}"

    query = within(fields)
    if secret and "tag" in fields:
        others = [field for field in fields if field != "tag"]
        query = f"({within(['tag'])} NOT {within(secret)})" + (f" OR {within(others)}" if others else "")
    return Condition("file.id IN (SELECT rowid FROM words WHERE words MATCH ?)", (query,), (query,))


def has_page_text(words: list[str], *, prefix: bool) -> Condition:
    """The words follow each other in a PDF page's text."""
    pages = (
        "SELECT picture FROM page_text WHERE id IN (SELECT rowid FROM page_words WHERE page_words MATCH ?)"
    )
    return Condition(f"picture.id IN ({pages})", (_phrase(words, prefix),))


def _phrase(words: list[str], prefix: bool) -> str:
    return f'"{" ".join(words)}"{" *" if prefix else ""}'


def has_tag(tag: str, secret: Sequence[str] = ()) -> Condition:
    """This very tag, unless it is also the file's name for something `secret`."""
    return Condition(
        f"file.id IN (SELECT file FROM tag WHERE folded = ? AND {is_open_tag(secret)})", (fold(tag),)
    )


def is_open_tag(secret: Sequence[str]) -> str:
    """SQL for a row of `tag` that repeats none of its file's `secret` fields, which are our own names."""
    repeats = "SELECT 1 FROM term WHERE field = '{}' AND term.folded = tag.folded AND term.file = tag.file"
    return " AND ".join(f"NOT EXISTS ({repeats.format(field)})" for field in secret) or "1"


def has_term(field: str, value: str) -> Condition:
    """This very place, person or camera."""
    return Condition(
        "file.id IN (SELECT file FROM term WHERE field = ? AND folded = ?)", (field, fold(value))
    )


def in_folders(paths: Collection[Path]) -> Condition:
    """At or below one of them. Tested file by file, so that looking up one picture does not list every folder."""
    ranges = " OR ".join(["holder.path >= ? AND holder.path < ?"] * len(paths)) or "0"
    return Condition(
        f"EXISTS (SELECT 1 FROM folder AS holder WHERE holder.id = file.folder AND ({ranges}))",
        tuple(bound for path in paths for bound in subtree(path)),
    )


def other_than(file: int) -> Condition:
    return Condition("file.id != ?", (file,))


def among_pictures(ids: Collection[str]) -> Condition:
    return Condition("picture.id IN (SELECT value FROM json_each(?))", (json.dumps(sorted(ids)),))


def taken_between(first: str, last: str) -> Condition:
    """Each end is a leading part of an ISO date, or empty, and is included whole."""
    return Condition("file.date IS NOT NULL AND file.date >= ? AND file.date < ?", (first, last + "~"))


def taken_in_months(months: Sequence[int]) -> Condition:
    """In any year."""
    return Condition(
        f"file.date IS NOT NULL AND substr(file.date, 6, 2) IN ({', '.join('?' * len(months))})",
        tuple(f"{month:02}" for month in months),
    )


def rated_between(low: int, high: int) -> Condition:
    """An unrated picture counts as 0."""
    return Condition("coalesce(file.rating, 0) BETWEEN ? AND ?", (low, high))


def negation(condition: Condition) -> Condition:
    return Condition(f"NOT ({condition.sql})", condition.values)


def combination(operator: str, conditions: list[Condition]) -> Condition:
    """`operator` is AND or OR."""
    if operator == "AND":
        conditions = [each for each in conditions if each != EVERYTHING] or [EVERYTHING]
    if len(conditions) == 1:
        return conditions[0]
    return Condition(
        f" {operator} ".join(f"({each.sql})" for each in conditions),
        tuple(value for each in conditions for value in each.values),
        tuple(query for each in conditions for query in each.wanted),
    )
