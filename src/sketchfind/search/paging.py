"""Which files the hits on one page of a ranking stand for.

A row gives a hit for each of its files, unless those are folded. So the start of a page depends on all the rows
before it.
"""

import os
from typing import NamedTuple

import numpy as np

from sketchfind.arrays import Array
from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.search.context import Search
from sketchfind.store import lookup, matching
from sketchfind.store.lookup import Place

_DEEP = 2000  # rows; looking up more takes longer than finding out which of them need it
_RAW_ENDINGS = {suffix[1:].encode() for suffix in RAW_SUFFIXES}


class Group(NamedTuple):
    """One hit."""

    position: int
    """Of its row in the ranking."""
    places: list[Place]
    """Its own file, and then those folded into it."""


def groups_on_page(search: Search, rows: Array, page: slice, *, fold: bool) -> list[Group]:
    """`rows` are the ranking, best first."""
    if page.start < _DEEP:
        return _groups(search, rows, np.arange(len(rows)), fold)[page]
    # Most rows give exactly one hit, and need looking up only if that is on the page.
    irregular = search.snapshot.derived("irregular", lambda: matching.rows_with_relatives(search.connection))
    is_plain = ~np.isin(rows, irregular)
    groups = _groups(search, rows, np.flatnonzero(~is_plain), fold)
    positions = np.sort(np.r_[np.flatnonzero(is_plain), [each.position for each in groups]].astype(np.int64))
    shown = positions[page]
    if not len(shown):
        return []
    groups += _groups(search, rows, shown[is_plain[shown]], fold)
    groups = sorted((each for each in groups if each.position >= shown[0]), key=lambda each: each.position)
    on_earlier_page = page.start - np.searchsorted(positions, shown[0])  # copies of this page's first picture
    return groups[on_earlier_page:][: len(shown)]


def _groups(search: Search, rows: Array, positions: Array, fold: bool) -> list[Group]:
    chosen = rows[positions].tolist()
    places = lookup.places(search.connection, chosen, search.query.condition)
    example = search.query.example
    own = os.fsencode(example.path) if example and example.path else None
    by_row = [
        Group(position, [place for place in places[row] if place.path != own])
        for position, row in zip(positions.tolist(), chosen, strict=True)
    ]
    if fold:
        return _folded(by_row)
    return [Group(position, [place]) for position, copies in by_row for place in copies]


def _folded(by_row: list[Group]) -> list[Group]:
    """One group a picture, joined with that of its RAW or JPEG twin, in which the JPEG leads."""
    groups = []
    single: dict[tuple[bytes, bool], list[Place]] = {}
    for group in by_row:
        if not (copies := group.places):
            continue
        copies.sort(key=lambda place: place.offline)
        stem, _, ending = copies[0].path.rpartition(b".")
        is_raw = ending.lower() in _RAW_ENDINGS
        if not copies[0].is_frame and (twin := single.pop((stem, not is_raw), None)):
            twin[:] = [*twin, *copies] if is_raw else [*copies, *twin]
            continue
        groups.append(group)
        if not copies[0].is_frame:
            single.setdefault((stem, is_raw), copies)
    return groups
