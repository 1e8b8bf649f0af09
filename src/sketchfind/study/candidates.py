"""Asks each measure for its top ten."""

from collections.abc import Iterable

import numpy as np

from sketchfind.errors import InputError
from sketchfind.methods.registry import method_named
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine
from sketchfind.search.ranking import best_first, scrambled
from sketchfind.study.design import BASELINES, Design
from sketchfind.study.records import TopTen
from sketchfind.study.trials import seeded_random

TOP = 10


def checked_measures(names: Iterable[str]) -> tuple[str, ...]:
    """Each name once, with the baselines that every report needs."""
    measures = tuple(dict.fromkeys([*(name.strip().lower() for name in names), *BASELINES]))
    for name in measures:
        if "like" not in method_named(name).parts_used():
            raise InputError(f"{name} cannot search by an example, so it cannot be in a preference study")
    return measures


class Candidates:
    """The top tens of a study's queries. Its pictures are rows of the index."""

    def __init__(self, engine: Engine, design: Design) -> None:
        self._engine = engine
        self._design = design
        self._notes: dict[str, dict[str, None]] = {name: {} for name in design.measures}
        self.top_tens: list[TopTen] = []

    def add(self, row: int, picture_id: str) -> None:
        query = self._engine.query(like=picture_id, filter=self._design.filter)
        self.top_tens += [self._top_ten(row, picture_id, query, name) for name in self._design.measures]

    def warnings(self) -> list[str]:
        """Raises `InputError` for a measure, other than a baseline, that never found anything."""
        found = []
        for name, notes in self._notes.items():
            own = [each.own for each in self.top_tens if each.measure == name]
            reason = f" ({next(iter(notes))})" if notes else ""
            if not any(own) and name not in BASELINES:
                raise InputError(f"{name} finds nothing for any query{reason}")
            if not any(own):
                found.append(f"{name} finds nothing for any query{reason}, so it is a second random baseline")
            elif short := sum(count < TOP for count in own):
                found.append(
                    f"{name} finds fewer than {TOP} pictures for {short} of {len(own)} queries; "
                    "random pictures fill its lists, and their votes count for it"
                )
            else:
                found += [f"{name}: {note}" for note in notes]
        return found

    def _top_ten(self, row: int, picture_id: str, query: Query, name: str) -> TopTen:
        """Ties go by lot, and whatever the measure does not find ties for last place.

        So every measure has ten pictures for every query, and where it knows nothing it is as good as random.
        """
        try:
            ranking = self._engine.rank(query, method_named(name), keep=TOP)
            scores = ranking.scores
            self._notes[name] |= dict.fromkeys(ranking.notes)
        except InputError as error:
            ranking = self._engine.rank(query, method_named("random"))  # for its rows
            scores = np.full(len(ranking.scores), -np.inf)
            self._notes[name][str(error)] = None
        rows = ranking.rows
        last_place = np.finfo(scores.dtype).min
        lot = scrambled(
            self._engine.keys(), seeded_random(self._design.seed, picture_id, name).getrandbits(64)
        )
        best = best_first(np.nan_to_num(scores, nan=last_place), lot, rows, TOP)
        return TopTen(row, name, rows[best].tolist(), int((scores[best] > -np.inf).sum()))
