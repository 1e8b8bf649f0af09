"""Conditions on files and pictures, as SQL whose values are always bound."""

from dataclasses import dataclass
from pathlib import Path

from sketchfind.store.folders import subtree
from sketchfind.store.words import fold

TEXT_FIELDS = ("tag", "title", "folder", "name")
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
    values: tuple[str | bytes, ...] = ()
    wanted: tuple[str, ...] = ()
    """The full-text queries that count towards relevance."""


EVERYTHING = Condition("1")


def has_words(words: list[str], fields: tuple[str, ...], *, prefix: bool) -> Condition:
    """The words, which come from `store.words` and so hold no quotes, follow each other in one of the fields."""
    query = f'{{{" ".join(fields)}}} : "{" ".join(words)}"{" *" if prefix else ""}'
    return Condition("file.id IN (SELECT rowid FROM words WHERE words MATCH ?)", (query,), (query,))


def has_tag(tag: str) -> Condition:
    return Condition("file.id IN (SELECT file FROM tag WHERE folded = ?)", (fold(tag),))


def in_folder(path: Path) -> Condition:
    return Condition("file.folder IN (SELECT id FROM folder WHERE path >= ? AND path < ?)", subtree(path))


def taken_between(first: str, last: str) -> Condition:
    """Each end is a leading part of an ISO date, or empty, and is included whole."""
    return Condition("file.date IS NOT NULL AND file.date >= ? AND file.date < ?", (first, last + "~"))


def negation(condition: Condition) -> Condition:
    return Condition(f"NOT ({condition.sql})", condition.values)


def combination(operator: str, conditions: list[Condition]) -> Condition:
    """`operator` is AND or OR."""
    if len(conditions) == 1:
        return conditions[0]
    return Condition(
        f" {operator} ".join(f"({each.sql})" for each in conditions),
        tuple(value for each in conditions for value in each.values),
        tuple(query for each in conditions for query in each.wanted),
    )
