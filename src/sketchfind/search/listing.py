"""The whole list of one query's hits, which holds still while it is read page by page."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from threading import Lock

import numpy as np

from sketchfind.arrays import Array
from sketchfind.query.crops import Box
from sketchfind.query.parts import Query
from sketchfind.search.checks import cannot_use, unused_parts
from sketchfind.search.context import Remarks
from sketchfind.search.engine import Engine
from sketchfind.search.hits import Overview, Results
from sketchfind.search.layout import Arranger, Layout, Scored
from sketchfind.search.method import Method
from sketchfind.search.paging import Match, Slot, hits_in
from sketchfind.search.parts import NO_PARTS
from sketchfind.search.ranking import best_first, best_places, places_of
from sketchfind.store.parts import boxes_of
from sketchfind.store.timeline import count_months

# Exact scores asked for each hit, where several rows may make one. If that is too few, all are scored again.
_ROWS_PER_TWIN, _ROWS_PER_STACK = 2, 32
_HELD_LISTS, _HELD_ROWS = 256, 3_000_000  # about 40 bytes a row


class Listing:
    """Its rows are those of the snapshot that it was made from. Pictures added since are not in it."""

    def __init__(
        self, engine: Engine, query: Query, method: Method, layout: Layout, wanted: int | None
    ) -> None:
        """The first `wanted` hits are made exact at once. Parts that the method cannot use are left out."""
        self._method = method
        self._unused = unused_parts(method, query)
        notes = [*query.notes, *([cannot_use(method, self._unused)] if self._unused else [])]
        query = query.without(self._unused)
        self._scope, self._ranked = query.scope, bool(query.parts())
        self._arranger = Arranger(engine, query, layout)
        query = self._arranger.without_unwanted_stacks(query)
        self._exact = None if len(engine.snapshot.parts) else self._exact_scores_for(wanted)
        self._parts = NO_PARTS
        found, passing, remarks = self._find(engine, query)
        self._fair_and_good = remarks.fair_and_good
        self._fair = remarks.fair_and_good[0] if remarks.fair_and_good else None
        self._lock = Lock()
        self._arrange(found)
        months = self._tiles.months
        self._overview = Overview(
            total=len(self._pictures.rows),
            length=len(self._tiles.rows),
            coverage=remarks.coverage,
            notes=list(dict.fromkeys([*notes, *remarks.notes, *_advice(query, passing)])),
            order=layout.sort,
            ranked=self._ranked,
            revision=engine.snapshot.commits,
            months=[] if months is None else count_months(months, newest_first=layout.sort == "newest"),
            passing=passing,
            unanalysed=round(passing * (1 - remarks.coverage)),
            nothing_fits=self._fair is not None and bool(found.scores.max(initial=-np.inf) < self._fair),
            unused=self._unused,
            missing=list(query.missing),
        )

    def __len__(self) -> int:
        """The pictures that it keeps in memory."""
        return len(self._found.rows)

    def page(
        self,
        engine: Engine,
        query: Callable[[], Query],
        offset: int,
        limit: int | None,
        stack_limit: int | None,
    ) -> Results:
        """A picture that has been deleted since leaves a gap in the ranks. `query` reads the query anew."""
        end = limit and offset + limit
        with self._lock:
            if not self._is_exact(self._first(end)):
                self._score_the_rest(engine, query().without(self._unused))
            slots = self._slots(engine, self._first(end)[offset:], offset, stack_limit)
        by_date = self._overview.order != "best"
        folded = self._arranger.labels is not None
        hits = hits_in(engine, slots, self._scope, self._fair_and_good, fold=folded, by_date=by_date)
        results = Results(hits, self._overview)
        if len(self._pictures.rows) < len(self) and any(hit.time is not None for hit in hits):
            most = self._arranger.layout.per_clip
            results.notes.append(
                f"a clip gives at most {most} of its moments here; stacked, it gives them all"
            )
        return results

    def _exact_scores_for(self, wanted: int | None) -> int | None:
        """How many of the best scores must be exact for so many hits. None is all."""
        layout = self._arranger.layout
        if not (wanted and self._ranked and layout.sort == "best"):
            return None
        many = layout.stack or self._arranger.caps_clips
        count = wanted * (_ROWS_PER_STACK if many else _ROWS_PER_TWIN if layout.fold else 1)
        return count if count < len(self._arranger.keys) else None

    def _find(self, engine: Engine, query: Query) -> tuple[Scored, int, Remarks]:
        """The pictures that are hits, and how many pass the filter."""
        if not self._ranked and self._arranger.layout.sort != "best":
            found = self._arranger.unscored(query.left_out)
            return found, len(found.rows), Remarks()
        ranking = engine.rank(query, self._method, keep=self._exact)
        self._parts = ranking.parts
        found = Scored(ranking.rows, ranking.scores, ranking.scores)
        if not (is_hit := found.scores > -np.inf).all():
            found = found.at(np.flatnonzero(is_hit))
        return found, len(ranking.rows), ranking.search.remarks

    def _arrange(self, found: Scored) -> None:
        self._found = found
        self._pictures = self._arranger.capped(found)
        self._tiles = self._arranger.tiles(self._pictures, ranked=self._ranked, fair=self._fair)
        self._order = np.empty(0, np.int64)

    def _first(self, count: int | None) -> Array:
        """The places in the tiles of the first so many hits."""
        tiles = self._tiles
        if len(self._order) < min(count or len(tiles.rows), len(tiles.rows)):
            self._order = best_first(tiles.priorities, self._arranger.keys, tiles.rows, count)
        return self._order[:count]

    def _is_exact(self, places: Array) -> bool:
        if self._exact is None or not len(places):
            return True
        return int(np.count_nonzero(self._found.scores > self._tiles.scores[places[-1]])) < self._exact

    def _score_the_rest(self, engine: Engine, query: Query) -> None:
        """The exact scores may have been shown, so they stay, and the others stay below them."""
        rows, scores, _ = self._found
        keys = self._arranger.keys
        settled = best_places(scores, keys, rows, self._exact)
        floor = scores[settled].min()
        now = engine.rows_now(rows, keys)
        ranking = engine.rank(query, self._method, among=now)
        fresh = np.r_[ranking.scores, -np.inf][places_of(now, ranking.rows)].astype(scores.dtype)
        changes = (scores < floor) & (fresh > -np.inf)
        scores = np.where(changes, np.minimum(fresh, np.nextafter(floor, -np.inf)), scores)
        self._exact = None
        self._arrange(Scored(rows, scores, scores))

    def _slots(self, engine: Engine, places: Array, offset: int, stack_limit: int | None) -> list[Slot]:
        """Each hit's pictures, the leading one first, in their present rows."""
        members, beyond = self._arranger.members(self._pictures, self._tiles, places, stack_limit)
        copies = self._tiles.copies[places].tolist()
        slots = [
            Slot(offset + 1 + number, copy, {}, int(beyond[number])) for number, copy in enumerate(copies)
        ]
        keys = self._arranger.keys
        boxes = self._boxes(engine, members.rows)
        columns = members._replace(rows=engine.rows_now(members.rows, keys))
        for number, twin, row, score, box in zip(*(each.tolist() for each in columns), boxes, strict=True):
            slots[number].pictures.setdefault(twin, []).append(Match(row, score, box))
        return slots

    def _boxes(self, engine: Engine, rows: Array) -> list[Box | None]:
        """Where each of these pictures matched, if not as a whole."""
        places = places_of(rows, self._parts.pictures)
        parts = np.full(len(rows), -1)
        parts[places >= 0] = engine.rows_now(self._parts.parts[places[places >= 0]], self._arranger.keys)
        boxes = boxes_of(engine.connection, parts[parts >= 0].tolist())
        return [boxes.get(part) for part in parts.tolist()]


def _advice(query: Query, passing: int) -> list[str]:
    notes = []
    if query.unwanted_words and not query.parts():
        notes.append("a -word only pushes pictures down: add a sketch, an example or words to search for")
    if not passing and not query.text and query.condition and query.condition.wanted:
        notes.append(
            "the filter reads tags, names and captions; to find what a picture shows, search by words"
        )
    return notes


class HeldLists:
    """The lists that were read last, each under a token that cannot be guessed."""

    def __init__(self) -> None:
        self._lists: OrderedDict[str, Listing] = OrderedDict()
        self._lock = Lock()

    def hold(self, listing: Listing) -> str:
        token = secrets.token_urlsafe(12)
        with self._lock:
            room = _HELD_ROWS - len(listing)
            while self._lists and (
                len(self._lists) >= _HELD_LISTS or sum(map(len, self._lists.values())) > room
            ):
                self._lists.popitem(last=False)
            self._lists[token] = listing
        return token

    def get(self, token: str) -> Listing | None:
        with self._lock:
            if token in self._lists:
                self._lists.move_to_end(token)
            return self._lists.get(token)
