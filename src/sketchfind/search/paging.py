"""Looks up the files behind one page of a list, and makes its hits."""

import os
from pathlib import Path
from typing import NamedTuple

from sketchfind.media.formats import RAW_SUFFIXES
from sketchfind.query.crops import Box
from sketchfind.search.catalogue import Catalogue
from sketchfind.search.hits import Fit, Hit
from sketchfind.store import lookup
from sketchfind.store.conditions import Condition
from sketchfind.store.lookup import Place

_RAW_ENDINGS = tuple(suffix.encode() for suffix in RAW_SUFFIXES)


class Match(NamedTuple):
    row: int
    score: float
    box: Box | None


class Slot(NamedTuple):
    """One place in a list."""

    rank: int
    copy: int
    """Which of the picture's files it is, unless they are folded."""
    pictures: dict[int, list[Match]]
    """The best first. A RAW file and its twin share a list."""
    beyond: int
    """How many more pictures its stack has."""


def hits_in(
    catalogue: Catalogue,
    slots: list[Slot],
    scope: Condition,
    fair_and_good: tuple[float, float] | None,
    *,
    fold: bool,
    by_date: bool,
) -> list[Hit]:
    """A slot whose pictures are all gone gives none."""
    rows = [match.row for slot in slots for twins in slot.pictures.values() for match in twins]
    places = lookup.places(catalogue.connection, rows, scope, catalogue.view)

    def files_of(twins: list[Match], copy: int) -> list[Place]:
        files = [place for match in twins for place in places[match.row]]
        if len(files) > 1:
            files.sort(
                key=lambda place: (fold and _is_raw(place), place.date if by_date else fold and place.offline)
            )
        return files if fold else files[copy : copy + 1]

    def hit(rank: int, files: list[Place], match: Match, stack: tuple[Hit, ...] = (), beyond: int = 0) -> Hit:
        return Hit(
            **lookup.entry_fields(catalogue.connection, files[0], catalogue.view),
            rank=rank,
            box=match.box,
            score=match.score + 0.0,  # no minus zero
            fit=_fit(match.score, fair_and_good),
            copies=tuple(Path(os.fsdecode(other.path)) for other in files[1:]),
            stack=stack,
            stack_size=1 + len(stack) + beyond,
            _index=catalogue.snapshot.index,
        )

    hits = []
    for rank, copy, pictures, beyond in slots:
        if present := [(files, twins[0]) for twins in pictures.values() if (files := files_of(twins, copy))]:
            hits.append(hit(rank, *present[0], tuple(hit(rank, *other) for other in present[1:]), beyond))
    return hits


def _is_raw(place: Place) -> bool:
    return place.path.lower().endswith(_RAW_ENDINGS)


def _fit(score: float, fair_and_good: tuple[float, float] | None) -> Fit | None:
    if fair_and_good is None:
        return None
    fair, good = fair_and_good
    return "good" if score >= good else "fair" if score >= fair else "poor"
