"""Offers filters: for what the words name, for a half-typed filter, and for what a picture says of itself."""

import re
import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sketchfind.query.fields import EXACT_FIELDS, MONTHS, term
from sketchfind.query.filter import TOKEN
from sketchfind.query.words import UNWANTED
from sketchfind.store import conditions, vocabulary
from sketchfind.store.conditions import Condition
from sketchfind.store.lookup import Entry
from sketchfind.store.view import View
from sketchfind.store.words import words

Kind: TypeAlias = Literal["year", "month", "day", "place", "person", "folder", "tag", "camera"]

_MOST_WORDS, _LONGEST_NAME = 40, 4  # words
_MOST_SUGGESTIONS = 8
_PUNCTUATION = ',.;:!?()"“”„'
_PREPOSITIONS = ("in", "at", "from", "near", "with", "of", "during")  # they go with what they introduce
# Tags repeat what the model sees anyway, so they come last.
_ORDER: tuple[Kind, ...] = ("month", "year", "place", "person", "folder", "tag")


@dataclass(frozen=True)
class Lead:
    """A ready-made filter."""

    kind: Kind
    label: str
    filter: str


@dataclass(frozen=True)
class Suggestion(Lead):
    text: str
    """The words that remain beside the filter."""
    count: int
    """Of the files that pass it."""


@dataclass(frozen=True)
class Completion:
    label: str
    filter: str
    """All that was typed, with its last word completed."""
    count: int


def folder_words(connection: sqlite3.Connection) -> set[tuple[str, ...]]:
    """The words of each folder's name. Numbers are left out, so that "Rome" names the folder "2019-07 Rome"."""
    names = vocabulary.folder_names(connection)
    return {tuple(word for word in words(name) if not word.isdigit()) for name in names} - {()}


def suggest(
    connection: sqlite3.Connection, view: View, text: str, folders: set[tuple[str, ...]]
) -> list[Suggestion]:
    """A filter for each run of words that names a date, place, person, folder or tag with some pictures.

    The longest runs come first, and the tag "New York" leaves no room for the tag "York".
    """
    unwanted = [found[0] for found in UNWANTED.finditer(text)]
    typed = UNWANTED.sub("", text).split()
    found: list[Suggestion] = []
    taken: set[tuple[Kind, int]] = set()
    for length in range(_LONGEST_NAME, 0, -1):
        of_this_length = []
        for start in range(min(len(typed) - length + 1, _MOST_WORDS)):
            name = " ".join(typed[start : start + length]).strip(_PUNCTUATION)
            cut = start - (start > 0 and typed[start - 1].lower() in _PREPOSITIONS)
            rest = " ".join([*typed[:cut], *typed[start + length :], *unwanted])
            for lead, count in _named(connection, view, name, folders):
                if count and (lead.kind, start) not in taken:
                    of_this_length.append(Suggestion(**vars(lead), text=rest, count=count))
                    taken.update((lead.kind, place) for place in range(start, start + length))
        found += sorted(of_this_length, key=lambda each: (_ORDER.index(each.kind), -each.count))
    return list({each.filter: each for each in found}.values())[:_MOST_SUGGESTIONS]


def _named(
    connection: sqlite3.Connection, view: View, name: str, folders: set[tuple[str, ...]]
) -> Iterator[tuple[Lead, int]]:
    def count(condition: Condition) -> int:
        return vocabulary.count_files(connection, view.narrowed(condition))

    month, _, year = name.lower().rpartition(" ")
    if re.fullmatch("(18|19|20)[0-9]{2}", year) and (not month or month in MONTHS):
        span = f"{year}-{MONTHS.index(month) + 1:02}" if month else year
        lead = Lead("month" if month else "year", name.capitalize(), f"date:{span}")
        yield lead, count(conditions.taken_between(span, span))
    elif name.lower() in MONTHS:
        lead = Lead("month", name.capitalize(), f"month:{name.lower()}")
        yield lead, count(conditions.taken_in_months([MONTHS.index(name.lower()) + 1]))
    kinds: tuple[Kind, ...] = ("place", "person", "tag")
    for kind in kinds:
        for shown, files in vocabulary.values(connection, view, kind, name, prefix=False):
            yield Lead(kind, shown, term(kind, shown)), files
    if view.paths and tuple(named := words(name)) in folders:
        in_folder = conditions.has_words(named, ["folder"], prefix=False)
        yield Lead("folder", name, term("folder", name)), count(in_folder)


def complete(connection: sqlite3.Connection, view: View, typed: str, limit: int) -> list[Completion]:
    """The tags, places and people that a filter's last word begins, or the values of the field before it."""
    if typed.count('"') % 2:
        start = typed.rindex('"')
    else:
        *_, last = [None, *TOKEN.finditer(typed)]
        if last is None or typed[-1].isspace() or last.lastgroup not in ("word", "field"):
            return []
        start = last.start("word") if last.lastgroup == "word" else len(typed)
    beginning, fields = typed[start:].removeprefix('"'), ["tag", "place", "person"]
    *_, before = [None, *TOKEN.finditer(typed[:start])]
    if before and before.lastgroup == "field":
        start, fields = before.start("field"), [before["field"].lower().rstrip(":=")]
    found = [
        Completion(shown, typed[:start] + term(field, shown), files)
        for field in fields
        if field in EXACT_FIELDS
        for shown, files in vocabulary.values(connection, view, field, beginning, prefix=True, limit=limit)
    ]
    by_label = {each.label: each for each in sorted(found, key=lambda each: each.count)}
    return sorted(by_label.values(), key=lambda each: (-each.count, each.label))[:limit]


def leads(entry: Entry, view: View) -> list[Lead]:
    """The filters for other pictures of the same day, place, people, tags, camera and folder."""
    found = [Lead("day", entry.date[:10], f"date:{entry.date[:10]}")] if entry.date else []
    values: dict[Kind, tuple[str, ...]] = {
        "place": tuple(dict.fromkeys(entry.place.split(", "))),
        "person": entry.people,
        "tag": entry.tags,
        "camera": (entry.camera,),
    }
    found += [Lead(kind, name, term(kind, name)) for kind, names in values.items() for name in names if name]
    folder = entry.path.parent
    if view.paths and str(folder).isprintable():
        found.append(Lead("folder", folder.name, term("folder", str(folder))))
    return found
