"""Parses the filter language (docs/filter.md) into a condition on the catalogue.

either  = all ("OR" all)*
all     = term+
term    = "-" term | [field (":" | ":=")] (word | phrase | "(" either ")")
"""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

from sketchfind.errors import InputError
from sketchfind.query.fields import FIELDS, Fields
from sketchfind.store import conditions
from sketchfind.store.conditions import Condition

MAX_LENGTH, MAX_TERMS, MAX_DEPTH = 4000, 200, 12

TOKEN = re.compile(
    rf"""\s*(?:(?P<field>(?i:{"|".join(FIELDS)}):=?)\s*|(?P<mark>[()-]|(?:OR|AND)(?=[\s(]|$))
    |(?P<phrase>(?:"(?:[^"]|"")*"|[“„][^“”"]*[”“"])\*?)|(?P<word>[^\s()"“”„]+)|(?P<stray>\S))""",
    re.VERBOSE,
)
_LIKE_A_FIELD = re.compile(r"([^\W\d_]{2,20}):(?!//)")
_OTHER_NAMES = {
    **dict.fromkeys(("year", "day", "taken", "before", "after", "when"), "date"),
    **dict.fromkeys(("city", "town", "country", "location", "where"), "place"),
    **dict.fromkeys(("people", "face", "who"), "person"),
    **dict.fromkeys(("album", "path", "dir"), "folder"),
    **{"keyword": "tag", "stars": "rating", "type": "kind", "file": "name", "id": "identifier"},
}
_NOT_OPERATORS = {
    "or": "`or` is taken as a word: write OR in capitals to find either",
    "and": "`and` is taken as a word: a space is enough to ask for both",
    "not": "`NOT` is taken as a word: write a minus, as in -night, to leave something out",
}


class FilterError(InputError):
    """A malformed filter. `position` counts characters from 0."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        place = text[max(0, position - 30) : position] + "▸" + text[position : position + 30]
        super().__init__(f"in the filter at character {position + 1}, {reason}: {place!r}")
        self.reason = reason
        self.position = position


class Filter(NamedTuple):
    condition: Condition | None
    """None for a blank filter."""
    doubts: list[FilterError]
    """Words that were probably meant as syntax, though `trick or treat` may be just what it says."""


def parse_filter(texts: str | Sequence[str], fields: Fields) -> Filter:
    """Several filters must all hold, and share the limits."""
    parser = _Parser(fields)
    found = [parser.parse(text) for text in ([texts] if isinstance(texts, str) else texts) if text.strip()]
    return Filter(conditions.combination("AND", found) if found else None, parser.doubts)


class _Parser:
    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._terms = 0
        self.doubts: list[FilterError] = []

    def parse(self, text: str) -> Condition:
        if len(text) > MAX_LENGTH:
            raise FilterError(f"it is longer than {MAX_LENGTH:,} characters", text, MAX_LENGTH)
        self._text = text
        self._tokens = [
            (kind := str(token.lastgroup), token[kind], token.start(kind)) for token in TOKEN.finditer(text)
        ]
        self._tokens.append(("end", "", len(text.rstrip())))
        self._next = 0
        condition = self._either("", 0)
        if self._tokens[self._next][0] != "end":
            self._fail("this bracket was never opened")
        return condition

    def _either(self, field: str, depth: int) -> Condition:
        choices = [self._all(field, depth)]
        while self._take("OR"):
            choices.append(self._all(field, depth))
        return conditions.combination("OR", choices)

    def _all(self, field: str, depth: int) -> Condition:
        terms = [self._term(field, depth)]
        while self._tokens[self._next][:2] not in (("end", ""), ("mark", "OR"), ("mark", ")")):
            self._take("AND")
            terms.append(self._term(field, depth))
        return conditions.combination("AND", terms)

    def _term(self, field: str, depth: int) -> Condition:
        """`field` is as written, with its colon and any equals sign."""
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
        if kind == "word" and (doubt := self._doubt(value)):
            self.doubts.append(FilterError(doubt, self._text, position))
        prefix = value.endswith("*")
        value = value.removesuffix("*")
        if kind == "phrase":
            value = value[1:-1].replace('""', '"')
        try:
            condition = self._fields.condition(
                field.rstrip(":=") or None, value, prefix=prefix, exact=field.endswith("=")
            )
        except InputError as error:
            self._fail(str(error))
        self._next += 1
        self._terms += 1
        return condition

    def _doubt(self, word: str) -> str | None:
        if word.lower() in _NOT_OPERATORS and self._tokens[self._next + 1][0] != "end":
            return _NOT_OPERATORS[word.lower()]
        if not (written := _LIKE_A_FIELD.match(word)):
            return None
        name = written[1].lower()
        known = [field for field in FIELDS if not self._fields.view.hides(field)]
        if meant := get_close_matches(_OTHER_NAMES.get(name, name), known, 1, cutoff=0.75):
            return f"there is no field {name}; try {FIELDS[meant[0]].example}"
        return f"there is no field {name}; choose from {', '.join(known)}"

    def _take(self, mark: str) -> bool:
        found = self._tokens[self._next][:2] == ("mark", mark)
        self._next += found
        return found

    def _fail(self, reason: str, position: int | None = None) -> NoReturn:
        raise FilterError(reason, self._text, self._tokens[self._next][2] if position is None else position)
