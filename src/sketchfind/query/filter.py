"""Parses the filter language (docs/filter.md) into a condition on the catalogue.

either  = all ("OR" all)*
all     = term+
term    = "-" term | [field ":"] (word | phrase | "(" either ")")
"""

import os
import re
from datetime import date
from pathlib import Path
from typing import NoReturn

from sketchfind.errors import InputError
from sketchfind.store import conditions
from sketchfind.store.conditions import KINDS, SHAPES, TEXT_FIELDS, Condition
from sketchfind.store.words import words

MAX_LENGTH, MAX_TERMS, MAX_DEPTH = 4000, 200, 12

_FIELDS = (*TEXT_FIELDS, "date", "shape", "kind")
_PUBLIC_FIELDS = ("tag", "title")
_JOINING_SIGNS = ("&", "+", "/", ",", "–", "—")
_TOKEN = re.compile(
    rf"""\s*(?:(?P<field>(?i:{"|".join(_FIELDS)})):\s*|(?P<mark>[()-]|(?:OR|AND)(?=[\s(]|$))
    |(?P<phrase>(?:"(?:[^"]|"")*"|[“„][^“”"]*[”“"])\*?)|(?P<word>[^\s()"“”„]+)|(?P<stray>\S))""",
    re.VERBOSE,
)
_DATE = re.compile(r"([0-9]{4})(?:[-/]([0-9]{1,2})(?:[-/]([0-9]{1,2})(T[0-9]{2}(?::[0-9]{2}){0,2})?)?)?")


class FilterError(InputError):
    """A malformed filter. `position` counts characters from 0."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


def parse_filter(text: str, *, paths: bool = True) -> Condition | None:
    """None for a blank filter. Without `paths`, folder and file names cannot be searched."""
    if len(text) > MAX_LENGTH:
        raise FilterError(f"the filter is longer than {MAX_LENGTH:,} characters", MAX_LENGTH)
    return _Parser(text, TEXT_FIELDS if paths else _PUBLIC_FIELDS).parse() if text.strip() else None


class _Parser:
    def __init__(self, text: str, text_fields: tuple[str, ...]) -> None:
        self._text = text
        self._text_fields = text_fields
        self._tokens = [
            (kind := str(token.lastgroup), token[kind], token.start(kind)) for token in _TOKEN.finditer(text)
        ]
        self._tokens.append(("end", "", len(text.rstrip())))
        self._next = self._terms = 0

    def parse(self) -> Condition:
        condition = self._either(None, 0)
        if self._tokens[self._next][0] != "end":
            self._fail("this bracket was never opened")
        return condition

    def _either(self, field: str | None, depth: int) -> Condition:
        choices = [self._all(field, depth)]
        while self._take("OR"):
            choices.append(self._all(field, depth))
        return conditions.combination("OR", choices)

    def _all(self, field: str | None, depth: int) -> Condition:
        terms = [self._term(field, depth)]
        while self._tokens[self._next][:2] not in (("end", ""), ("mark", "OR"), ("mark", ")")):
            self._take("AND")
            terms.append(self._term(field, depth))
        return conditions.combination("AND", terms)

    def _term(self, field: str | None, depth: int) -> Condition:
        kind, value, position = self._tokens[self._next]
        if depth > MAX_DEPTH or self._terms >= MAX_TERMS:
            self._fail(f"a filter may have {MAX_TERMS} terms, nested {MAX_DEPTH} deep")
        if self._take("-"):
            if self._tokens[self._next][2] > position + 1:  # a dash between words, as in a pasted title
                return self._term(field, depth + 1)
            return conditions.negation(self._term(field, depth + 1))
        if self._take("("):
            inner = self._either(field, depth + 1)
            if not self._take(")"):
                self._fail("this bracket is never closed", position)
            return inner
        if kind == "field":
            self._next += 1
            return self._term(value.lower(), depth + 1)
        if kind not in ("word", "phrase"):
            self._fail("this quote is never closed" if kind == "stray" else "a word is missing")
        prefix = value.endswith("*")
        value = value.removesuffix("*")
        condition = self._leaf(field, value[1:-1].replace('""', '"') if kind == "phrase" else value, prefix)
        self._next += 1
        self._terms += 1
        return condition

    def _leaf(self, field: str | None, value: str, prefix: bool) -> Condition:
        if field == "date":
            first, dots, last = value.partition("..")
            first, last = self._date(first), self._date(last if dots else first)
            if not (first or last) or first > last + "~":
                self._fail("a range of dates runs from the earlier to the later")
            return conditions.taken_between(first, last)
        if field in ("shape", "kind"):
            known = SHAPES if field == "shape" else KINDS
            if value.lower() not in known:
                self._fail(f"{field} is one of {', '.join(known)}")
            return Condition(known[value.lower()])
        if field and field not in self._text_fields:
            self._fail("folder and file names cannot be searched here")
        if field == "folder" and os.path.isabs(value) and value.isprintable():  # noqa: PTH117
            return conditions.in_folder(Path(value))
        found = words(value)
        if found:
            return conditions.has_words(found, (field,) if field else self._text_fields, prefix=prefix)
        # A star alone, or a sign between words, as in "black & white".
        if not field and (value in _JOINING_SIGNS or (prefix and not value)):
            return conditions.EVERYTHING
        return self._fail("there is no letter or digit to search for")

    def _date(self, written: str) -> str:
        if not written:
            return ""
        parts = _DATE.fullmatch(written)
        try:
            year, month, day, time = parts.groups() if parts else ("",) * 4
            whole = date(int(year), int(month or 1), int(day or 1)).isoformat()
        except ValueError:
            self._fail("write a date as 2019, 2019-07 or 2019-07-31, and a range as 2019..2021")
        return whole[: 10 if day else 7 if month else 4] + (time or "")

    def _take(self, mark: str) -> bool:
        found = self._tokens[self._next][:2] == ("mark", mark)
        self._next += found
        return found

    def _fail(self, problem: str, position: int | None = None) -> NoReturn:
        at = self._tokens[self._next][2] if position is None else position
        place = self._text[max(0, at - 30) : at] + "▸" + self._text[at : at + 30]
        raise FilterError(f"in the filter at character {at + 1}, {problem}: {place!r}", at)
