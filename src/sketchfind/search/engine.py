"""Runs a query: filters the rows, has the method score them, and turns the best into hits."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError
from sketchfind.ink.read import SketchSource, read_sketch
from sketchfind.media.pictures import as_srgb, open_picture
from sketchfind.media.thumbnails import AREA
from sketchfind.model.network import Network
from sketchfind.query.examples import ExampleSource, read_example
from sketchfind.query.filter import parse_filter
from sketchfind.query.parts import Query
from sketchfind.search.catalogue import Catalogue
from sketchfind.search.context import Scanner, Search
from sketchfind.search.explanation import Explanation
from sketchfind.search.hits import Results, list_hits
from sketchfind.search.method import Method
from sketchfind.search.ranking import best_first, cap_clips, mean_ranks
from sketchfind.store import lookup, matching
from sketchfind.store.snapshot import Snapshot

MAX_TEXT = 2000
_WORDING = {"sketch": "a sketch", "like": "an example", "text": "words"}

WeightsSource = str | os.PathLike[str] | Image.Image | Array


@dataclass(frozen=True)
class Ranking:
    """A score for every picture that passed the filter."""

    search: Search
    scores: Array
    """One for each of `search.rows`."""

    @property
    def rows(self) -> Array:
        return self.search.rows

    @property
    def coverage(self) -> float:
        return self.search.remarks.coverage

    @property
    def notes(self) -> list[str]:
        return self.search.remarks.notes

    def best(self, count: int | None = None) -> tuple[Array, Array]:
        """The rows of the best hits, best first, and their scores."""
        places = self._best(count)
        return self.rows[places], self.scores[places]

    def best_rows(self, count: int | None = None) -> Array:
        return self.best(count)[0]

    def ranks_of(self, rows: Sequence[int] | Array) -> tuple[Array, Array]:
        """Each row's rank, and the size of its tie. A tie takes the mean of its ranks; no hit is infinity."""
        is_hit = self.scores > -np.inf
        rank_by_row = np.full(len(self.search.snapshot.keys), np.inf)
        rank_by_row[self.rows[is_hit]] = ranks = mean_ranks(self.scores[is_hit])
        wanted = rank_by_row[np.asarray(rows, np.int64)]
        ranks.sort()
        return wanted, np.maximum(np.searchsorted(ranks, wanted, "right") - np.searchsorted(ranks, wanted), 1)

    def rank_of(self, rows: Sequence[int] | Array) -> float | None:
        """The best rank among these rows. None if none is a hit."""
        best = float(self.ranks_of(rows)[0].min(initial=np.inf))
        return best if best < np.inf else None

    def results(self, limit: int | None, offset: int = 0, *, fold: bool = False) -> Results:
        search = self.search
        places = self._best(rows_needed(limit, offset, fold=fold))
        page = slice(offset, limit and offset + limit)
        return Results(
            list_hits(search, search.rows[places], self.scores[places], page, fold=fold),
            total=int(np.count_nonzero(self.scores > -np.inf)),
            coverage=search.remarks.coverage,
            notes=search.remarks.notes,
        )

    def _best(self, count: int | None) -> Array:
        return best_first(self.scores, self.search.snapshot.keys, self.search.rows, count)


def rows_needed(limit: int | None, offset: int, *, fold: bool) -> int | None:
    """For a page of hits. Folding may make one hit of two rows."""
    return limit and (offset + limit) * (2 if fold else 1)


class Engine(Catalogue):
    """Answers queries about one moment of an index."""

    def __init__(
        self, snapshot: Snapshot, connection: sqlite3.Connection, network: Network, scanner: Scanner | None
    ) -> None:
        super().__init__(snapshot, connection)
        self._network = network
        self._scanner = scanner

    def query(
        self,
        sketch: SketchSource | None = None,
        like: ExampleSource | None = None,
        text: str | None = None,
        filter: str | None = None,
        weights: WeightsSource | None = None,
        *,
        search_paths: bool = True,
    ) -> Query:
        """Read and check the parts of a query."""
        text = " ".join((text or "").encode(errors="replace").decode().split())
        if len(text) > MAX_TEXT:
            raise InputError(f"the words are longer than {MAX_TEXT:,} characters")
        if weights is not None and sketch is None:
            raise InputError("weights need a sketch")
        return Query(
            condition=parse_filter(filter or "", paths=search_paths),
            sketch=None if sketch is None else read_sketch(sketch),
            likes=() if like is None else (read_example(like, self.connection),),
            text=text,
            weights=None if weights is None else _grey(weights),
        )

    def rank(
        self,
        query: Query,
        method: Method,
        *,
        keep: int | None = None,
        per_clip: int = 0,
        among: Array | None = None,
    ) -> Ranking:
        """Score every picture that passes the filter, or only those of the rows `among`.

        With `keep`, only that many best scores need be exact.
        """
        method = _checked(method, query)
        condition = query.condition
        rows = self.rows_meeting(condition)
        if among is not None:
            rows = rows[np.isin(rows, among)]
        if query.example and query.example.left_out:
            rows = rows[~np.isin(rows, query.example.left_out)]
        frames = self.snapshot.derived("frames", lambda: matching.rows_with_time(self.connection))
        capped = bool(per_clip and len(frames) and len(rows))
        search = self.search(query, rows, None if capped else keep)
        search.remarks.notes += _unused_layers(method, query)
        if not len(rows):
            scores = np.empty(0)
        elif query.parts():
            scores = np.asarray(method.score(search))
            scores = scores if scores.dtype.kind == "f" else scores.astype(float)
        else:
            assert condition
            relevance = partial(matching.relevance, self.connection, condition, len(self.snapshot.keys))
            scores = self.snapshot.derived(("relevance", condition), relevance)[rows]
        if capped:
            cap_clips(scores, self.snapshot.keys, rows, frames, per_clip)
        return Ranking(search, scores)

    def search(self, query: Query, rows: Array, keep: int | None = None) -> Search:
        return Search(query, rows, keep, self.snapshot, self.connection, self._network, self._scanner)

    def explain(self, query: Query, method: Method, picture_id: str) -> Explanation:
        method = _checked(method, query)
        rows = np.array([lookup.row_of(self.connection, picture_id)])
        if (explanation := method.explain(self.search(query, rows))) is None:
            raise InputError(f"{method.name} cannot show where a sketch matched")
        return explanation


def _checked(method: Method, query: Query) -> Method:
    """The method, with the boxes ticked on a printed sheet, once it is known to use all that the query has."""
    if not query.parts() and not query.condition:
        raise InputError("give a sketch, an example, words or a filter")
    if unused := [part for part in query.parts() if part not in method.parts_used()]:
        wanted = " or ".join(_WORDING[part] for part in method.parts_used())
        raise InputError(f"{method.name} searches by {wanted}, and cannot use {_WORDING[unused[0]]}")
    ticked = query.sketch.ticked_options() if query.sketch else {}
    return replace(method, **{name: value for name, value in ticked.items() if name in method.options()})


def _unused_layers(method: Method, query: Query) -> list[str]:
    """A note for each layer of the sketch that the method ignores. Ignoring the whole query is an error."""
    if (sketch := query.sketch) is None:
        return []
    drawn = {"lines": sketch.lines.any(), "paint": sketch.paint is not None, "labels": bool(sketch.labels)}
    unused = [layer for layer in drawn if drawn[layer] and layer not in method.layers_used()]
    if unused and len(unused) == sum(drawn.values()) and query.parts() == ["sketch"]:
        raise InputError(f"{method.name} needs a sketch with {' or '.join(method.layers_used())}")
    return [f"{method.name} does not use the sketch's {layer.replace('paint', 'colour')}" for layer in unused]


def _grey(source: WeightsSource) -> Array:
    image = (
        as_srgb(source, area=AREA)
        if isinstance(source, Image.Image | np.ndarray)
        else open_picture(source, area=AREA).image
    )
    return np.asarray(image.convert("L"))
