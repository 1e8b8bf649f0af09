"""The filter's fields: what each means, and the condition that a value of it stands for."""

import os
import re
import sqlite3
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from sketchfind.errors import InputError
from sketchfind.store import conditions, shortlist, vocabulary
from sketchfind.store.conditions import KINDS, SHAPES, Condition
from sketchfind.store.view import View
from sketchfind.store.words import searchable, words


@dataclass(frozen=True)
class Usage:
    """A line of the filter's help."""

    example: str
    meaning: str


OPERATORS = (
    Usage("italy boat", "both words, in tags, titles, captions or names"),
    Usage("italy OR france", "either word"),
    Usage("-night", "without the word"),
    Usage('"new york"', "these words in this order"),
    Usage("harb*", "a word that begins so"),
)
FIELDS = {
    "tag": Usage("tag:york", "a word in a tag; tag:=york is that very tag"),
    "title": Usage("title:harbour", "a word in the title"),
    "caption": Usage("caption:lighthouse", "a word in the caption"),
    "person": Usage("person:robin", "a name given to a face"),
    "place": Usage("place:rome", "a town, region or country"),
    "folder": Usage("folder:holidays", "in a folder of that name"),
    "name": Usage("name:0412", "a word in the file's name"),
    "date": Usage("date:2019..2021-06", "taken then"),
    "month": Usage("month:july", "taken in that month of any year"),
    "camera": Usage("camera:nikon", "the camera's make or model"),
    "rating": Usage("rating:4..", "four stars or more"),
    "shape": Usage("shape:portrait", "or landscape, square, panorama"),
    "kind": Usage("kind:video", "or photo"),
    "is": Usage("is:shortlisted", "in the shortlist"),
    "identifier": Usage("identifier:1907", "a word in an imported identifier"),
    "text": Usage("text:invoice", "a word on a PDF's page"),
}
EXACT_FIELDS = ("tag", "place", "person", "camera")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)

# Not the camera, or `apple` would find every photo from an iPhone.
_SEARCHED_BY_DEFAULT = ("tag", "title", "folder", "name", "caption", "place", "person", "identifier")
_JOINING_SIGNS = ("&", "+", "/", ",", "–", "—")
_DATE = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2})(?:[-/]([0-9]{1,2})(T[0-9]{2}(?::[0-9]{2}){0,2})?)?)?")
_RATING = re.compile(r"(?P<only>[0-5])|(?P<low>[0-5])?\.\.(?P<high>[0-5])?|>=(?P<least>[0-5])")


def usages(view: View) -> list[Usage]:
    """The help for someone with this view."""
    return [*OPERATORS, *(usage for field, usage in FIELDS.items() if not view.hides(field))]


def term(field: str, value: str) -> str:
    """The filter that asks for this very value, as nearly as the field allows."""
    written = (
        value if value.isalnum() and value not in ("OR", "AND") else '"' + value.replace('"', '""') + '"'
    )
    return f"{field}:{'=' * (field in EXACT_FIELDS)}{written}"


class Fields:
    """Turns values into conditions on one index. A bad value raises `InputError`."""

    def __init__(self, connection: sqlite3.Connection, view: View, index: Path) -> None:
        self._index = index
        self._connection = connection
        self.view = view

    def condition(self, field: str | None, value: str, *, prefix: bool, exact: bool) -> Condition:
        if field and self.view.hides(field):
            hidden = {"place": "places", "person": "people", "is": "the shortlist"}.get(
                field, "folder and file names"
            )
            raise InputError(f"{hidden} cannot be searched here")
        if field == "is":
            if value.lower() != "shortlisted":
                raise InputError("write is:shortlisted")
            return conditions.among_pictures(shortlist.ids(self._index))
        if field == "date":
            return _dates(value)
        if field == "month":
            return _months(value)
        if field == "rating":
            return _ratings(value)
        if field in ("shape", "kind"):
            known = SHAPES if field == "shape" else KINDS
            if value.lower() not in known:
                raise InputError(f"{field} is one of {', '.join(known)}")
            return Condition(known[value.lower()])
        if field == "folder" and os.path.isabs(value) and value.isprintable():  # noqa: PTH117
            return conditions.in_folders(vocabulary.spellings(self._connection, Path(value)))
        if not exact:
            return self._words(field, value, prefix)
        if field not in EXACT_FIELDS:
            raise InputError(f"only {', '.join(EXACT_FIELDS)} take an exact value after =")
        if field == "tag":
            return conditions.has_tag(value, self.view.hidden_names)
        return conditions.has_term(field, value)

    def _words(self, field: str | None, value: str, prefix: bool) -> Condition:
        if not (found := words(value)):
            # A star alone, or a sign between words, as in "black & white".
            if not field and (value in _JOINING_SIGNS or (prefix and not value)):
                return conditions.EVERYTHING
            raise InputError("there is no letter or digit to search for")
        if (
            field == "folder"
            and len(names := [name for name in re.split(r"[/\\]", value) if words(name)]) > 1
        ):
            found = searchable(names).split()  # one folder within the other
        on_page = conditions.has_page_text(found, prefix=prefix)
        if field == "text":
            return on_page
        searched = [field] if field else [each for each in _SEARCHED_BY_DEFAULT if not self.view.hides(each)]
        in_file = conditions.has_words(found, searched, prefix=prefix, secret=self.view.hidden_names)
        return conditions.combination("OR", [in_file, on_page]) if not field and self._has_pages else in_file

    @cached_property
    def _has_pages(self) -> bool:
        """Without any, a filter is spared the slower query."""
        return vocabulary.has_page_text(self._connection)


def month_named(name: str) -> int | None:
    """From 1, for an English name or its first three letters or more."""
    fitting = (number for number, month in enumerate(MONTHS, 1) if month.startswith(name.lower()))
    return next(fitting, None) if len(name) >= 3 else None


def _months(value: str) -> Condition:
    def number(written: str) -> int:
        found = int(written) if re.fullmatch("0?[1-9]|1[012]", written) else month_named(written)
        if found is None:
            raise InputError("write a month as july, jul or 7, and a range as dec..feb")
        return found

    start, dots, end = value.partition("..")
    first, last = number(start), number(end if dots else start)
    return conditions.taken_in_months(
        [(first + step - 1) % 12 + 1 for step in range((last - first) % 12 + 1)]
    )


def _ratings(value: str) -> Condition:
    if value.lower() == "rejected":
        return conditions.rated_between(-1, -1)
    if written := _RATING.fullmatch(value):
        low = int(written["only"] or written["low"] or written["least"] or 0)
        high = int(written["only"] or written["high"] or 5)
        if low <= high:
            return conditions.rated_between(low, high)
    raise InputError("write a rating as 0 to 5 or rejected, and a range as 2..3 or 4..")


def _dates(value: str) -> Condition:
    first, dots, last = value.partition("..")
    first, last = _date(first), _date(last if dots else first)
    if not (first or last) or first > last + "~":
        raise InputError("a range of dates runs from the earlier to the later")
    return conditions.taken_between(first, last)


def _date(written: str) -> str:
    if not written:
        return ""
    parts = _DATE.fullmatch(written)
    try:
        year, month, day, time = parts.groups() if parts else ("",) * 4
        whole = date(int(year), int(month or 1), int(day or 1)).isoformat()
    except ValueError:
        raise InputError("write a date as 2019, 2019-07 or 2019-07-31, and a range as 2019..2021") from None
    return whole[: 10 if day else 7 if month else 4] + (time or "")
