"""Turns a ranking into a list of hits: which rows make one hit or several, and in what order.

It works on whole arrays, so that a list's length and months are exact and any page costs the same.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.query.declared import Sort
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine
from sketchfind.search.ranking import best_first, best_of_each, best_places, places_of, surplus_moments
from sketchfind.search.stacks import twin_labels
from sketchfind.store.timeline import UNDATED, Dates

# How many of the best a ranked list keeps when it is sorted by date.
_AT_LEAST = 20
_WITHOUT_FIT = 100  # where the method cannot tell what fits
_AGES = 2.0**42  # seconds: more than any two dates differ by


@dataclass(frozen=True)
class Layout:
    """What the user asked of the list."""

    sort: Sort
    fold: bool
    stack: bool
    per_clip: int

    def __post_init__(self) -> None:
        if self.sort not in get_args(Sort):
            raise InputError(f"sort must be one of {', '.join(get_args(Sort))}, not {self.sort!r}")
        if self.per_clip < 0:
            raise InputError("per_clip must be at least 0")


class Scored(NamedTuple):
    """Pictures, by ascending row."""

    rows: Array
    scores: Array
    merits: Array
    """Decide which picture leads its stack: the scores, if there are any."""

    def at(self, places: Array) -> "Scored":
        return Scored(self.rows[places], self.scores[places], self.merits[places])


class Tiles(NamedTuple):
    """One place for each hit, in no order."""

    rows: Array
    copies: Array
    """Which of its row's files it is, from 0."""
    scores: Array
    priorities: Array
    """The highest comes first."""
    months: Array | None
    """For a list by date."""


class Members(NamedTuple):
    """The pictures behind some hits, the best first."""

    hits: Array
    """Which of the hits it belongs to, from 0."""
    twins: Array
    """A number shared only with its RAW or JPEG twin."""
    rows: Array
    scores: Array


class Arranger:
    """Lays out any ranking of one query. It keeps no connection, and so outlasts its snapshot."""

    def __init__(self, engine: Engine, query: Query, layout: Layout) -> None:
        self.layout = layout
        self.keys = engine.keys()
        self.twins = twin_labels(engine) if layout.fold or layout.stack else None
        self.labels = engine.stacks() if layout.stack else self.twins
        """By row, the number shared by the rows that make one hit."""
        self.dates = None if layout.sort == "best" else engine.dates(query.scope)
        self._frames = engine.frames()
        unfolded = self.labels is None and self.dates is None
        self._further_copies = engine.further_copies(query.scope) if unfolded else np.empty(0, np.int64)
        self.caps_clips = bool(layout.per_clip and len(self._frames)) and not layout.stack

    def without_unwanted_stacks(self, query: Query) -> Query:
        """Marking a stacked hit as unwanted means all that it stands for."""
        if not self.layout.stack or self.labels is None:
            return query
        unlikes = (
            replace(each, left_out=np.flatnonzero(np.isin(self.labels, self.labels[each.left_out])).tolist())
            for each in query.unlikes
        )
        return replace(query, unlikes=tuple(unlikes))

    def unscored(self, left_out: list[int]) -> Scored:
        """All that pass the filter. A stack is led by a still with a real date, and then by the earliest."""
        assert self.dates is not None
        first = self.dates.earliest()
        merits = -first.seconds - _AGES * (first.guessed + 2 * np.isin(first.rows, self._frames))
        everything = Scored(first.rows, np.zeros(len(merits), np.float32), merits)
        return everything.at(np.flatnonzero(~np.isin(first.rows, left_out))) if left_out else everything

    def capped(self, pictures: Scored) -> Scored:
        """Without the moments that a clip has too many."""
        if not self.caps_clips:
            return pictures
        surplus = surplus_moments(
            pictures.merits, self.keys, pictures.rows, self._frames, self.layout.per_clip
        )
        return pictures.at(np.delete(np.arange(len(pictures.rows)), surplus))

    def tiles(self, pictures: Scored, *, ranked: bool, fair: float | None) -> Tiles:
        if self.labels is not None:
            pictures = pictures.at(best_of_each(pictures.merits, self.keys, pictures.rows, self.labels))
        if self.dates is None:
            return self._by_score(pictures)
        if ranked:  # the whole library by date would be no answer to the query
            count = _WITHOUT_FIT if fair is None else max(_AT_LEAST, int((pictures.scores >= fair).sum()))
            pictures = pictures.at(best_places(pictures.scores, self.keys, pictures.rows, count))
        return self._by_date(pictures, self.dates)

    def members(
        self, pictures: Scored, tiles: Tiles, places: Array, most: int | None
    ) -> tuple[Members, Array]:
        """For these tiles, each one's leader and the `most` best others, and how many more each has."""
        rows, numbers = tiles.rows[places], np.arange(len(places), dtype=np.int32)
        if self.labels is None or self.twins is None:
            return Members(numbers, rows, rows, tiles.scores[places]), np.zeros_like(numbers)
        hit_by_label = np.full(len(self.labels), -1, np.int32)
        hit_by_label[self.labels[rows]] = numbers
        found = pictures.at(np.flatnonzero(hit_by_label[self.labels[pictures.rows]] >= 0))
        rows, scores, _ = found.at(best_first(found.merits, self.keys, found.rows, None))
        hits, twins = hit_by_label[self.labels[rows]], self.twins[rows]
        # Twins count as one member.
        firsts = np.unique(twins, return_index=True)[1]
        firsts = firsts[np.lexsort((firsts, hits[firsts]))]
        beyond = firsts[_numbered(hits[firsts]) > (len(rows) if most is None else most)]
        kept = ~np.isin(twins, twins[beyond])
        members = Members(hits[kept], twins[kept], rows[kept], scores[kept])
        return members, np.bincount(hits[beyond], minlength=len(places))

    def _by_score(self, pictures: Scored) -> Tiles:
        rows, scores, _ = pictures
        copies = np.zeros(len(rows), np.int32)
        places = places_of(self._further_copies, rows)
        if len(places := places[places >= 0]):
            rows, scores = np.r_[rows, rows[places]], np.r_[scores, scores[places]]
            copies = np.r_[copies, 1 + _numbered(places)]
        return Tiles(rows, copies, scores, scores, None)

    def _by_date(self, pictures: Scored, dates: Dates) -> Tiles:
        scores = np.full(len(self.keys), np.nan, pictures.scores.dtype)
        scores[pictures.rows] = pictures.scores
        listed = ~np.isnan(scores[dates.rows])
        if self.labels is not None:
            listed &= np.diff(dates.rows, prepend=-1) > 0
        rows, seconds = dates.rows[listed], dates.seconds[listed]
        priorities = (
            seconds if self.layout.sort == "newest" else np.where(seconds == UNDATED, UNDATED, -seconds)
        )
        return Tiles(rows, _numbered(rows), scores[rows], priorities.astype(float), dates.months[listed])


def _numbered(ascending: Array) -> Array:
    """Each number's place among those equal to it."""
    places = np.arange(len(ascending), dtype=np.int32)
    return np.asarray(places - np.maximum.accumulate(places * (np.diff(ascending, prepend=-1) > 0)))
