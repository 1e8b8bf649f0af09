"""Runs a query: filters the rows and has the method score them."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from PIL import Image

from sketchfind.arrays import Array
from sketchfind.errors import InputError, NotFound
from sketchfind.features.learned import LearnedFeatures
from sketchfind.ink.read import SketchSource, read_sketch
from sketchfind.media.pictures import as_srgb, open_picture
from sketchfind.media.thumbnails import AREA
from sketchfind.model.network import Network
from sketchfind.query.crops import Box
from sketchfind.query.declared import MAX_EXAMPLES
from sketchfind.query.examples import ExampleGone, ExampleReader, ExampleSource
from sketchfind.query.fields import Fields
from sketchfind.query.filter import parse_filter
from sketchfind.query.parts import Example, Query
from sketchfind.query.stored_crops import parts_at
from sketchfind.query.words import read_words
from sketchfind.search.catalogue import Catalogue
from sketchfind.search.checks import checked_method, unused_layers
from sketchfind.search.context import NotIndexed, Scanner, Search
from sketchfind.search.explanation import Explanation
from sketchfind.search.feedback import scores_with_feedback
from sketchfind.search.method import Method
from sketchfind.search.parts import NO_PARTS, MatchedParts, fold_parts
from sketchfind.search.ranking import best_first, mean_ranks
from sketchfind.search.stacks import Stacker
from sketchfind.store import matching
from sketchfind.store.snapshot import Snapshot
from sketchfind.store.view import View

Examples: TypeAlias = ExampleSource | Sequence[ExampleSource]
WeightsSource = str | os.PathLike[str] | Image.Image | Array


@dataclass(frozen=True)
class Ranking:
    """A score for every picture that passed the filter."""

    search: Search
    scores: Array
    """One for each of `search.rows`."""
    parts: MatchedParts = NO_PARTS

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
        places = best_first(self.scores, self.search.snapshot.keys, self.rows, count)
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


@dataclass(frozen=True)
class Equipment:
    """What an engine needs that outlasts one moment of the index."""

    network: Network
    scanner: Scanner | None
    view: View
    examples: ExampleReader
    stacker: Stacker


class Engine(Catalogue):
    """Answers queries about one moment of an index."""

    def __init__(self, snapshot: Snapshot, connection: sqlite3.Connection, equipment: Equipment) -> None:
        super().__init__(snapshot, connection, equipment.view)
        self._equipment = equipment

    def query(
        self,
        sketch: SketchSource | None = None,
        like: Examples | None = None,
        text: str | None = None,
        filter: str | Sequence[str] | None = None,
        weights: WeightsSource | None = None,
        *,
        unlike: Examples | None = None,
        lenient: bool = False,
    ) -> Query:
        """Read and check the parts of a query. If `lenient`, an example that is gone is left out."""
        if weights is not None and sketch is None:
            raise InputError("weights need a sketch")
        wanted, unwanted = read_words(text or "")
        condition, doubts = parse_filter(
            filter or "", Fields(self.connection, self.view, self.snapshot.index)
        )
        if doubts and not len(self.rows_meeting(condition)):
            raise doubts[0]
        missing: list[str] | None = [] if lenient else None
        likes, unlikes = self._examples(like, missing), self._examples(unlike, missing)
        notes = [doubt.reason for doubt in doubts]
        if missing:
            notes.append("an example is no longer in the library, and was left out")
        return Query(
            sketch=None if sketch is None else read_sketch(sketch),
            likes=likes,
            unlikes=unlikes,
            text=wanted,
            unwanted_words=unwanted,
            condition=condition,
            weights=None if weights is None else _grey(weights),
            notes=tuple(notes),
            missing=tuple(missing or ()),
        )

    def _examples(self, given: Examples | None, missing: list[str] | None) -> tuple[Example, ...]:
        sources: Sequence[Any] = (
            given if isinstance(given, list | tuple) else [] if given is None else [given]
        )
        if len(sources) > MAX_EXAMPLES:
            raise InputError(f"a query may have {MAX_EXAMPLES} examples, and as many unwanted ones")
        examples = []
        for source in sources:
            try:
                examples.append(self._equipment.examples.read(source, self.connection))
            except ExampleGone as gone:
                if missing is None:
                    raise
                missing.append(gone.picture_id)
        return tuple(examples)

    def rank(
        self, query: Query, method: Method, *, keep: int | None = None, among: Array | None = None
    ) -> Ranking:
        """Score every picture that passes the filter, or only those of the rows `among`.

        With `keep`, only that many best scores need be exact. A filter alone scores by text relevance.
        """
        method = checked_method(method, query)
        rows = self.rows_meeting(query.scope)
        if among is not None:
            rows = rows[np.isin(rows, among)]
        if query.left_out:
            rows = rows[~np.isin(rows, query.left_out)]
        search = self.search(query, rows, keep)
        search.remarks.notes += unused_layers(method, query)
        if not len(rows):
            return Ranking(search, np.empty(0))
        if not query.parts():
            relevance = partial(matching.relevance, self.connection, query.scope, len(self.keys()))
            return Ranking(search, self.snapshot.listed(("relevance", query.scope), relevance)[rows])
        try:
            return self._ranking(method, search)
        except NotIndexed as error:
            raise (
                NotIndexed(error.feature, f" --method {method.name}") if method.optional else error
            ) from None

    def _ranking(self, method: Method, search: Search) -> Ranking:
        """The method sees a picture's parts as rows like any other."""
        own = np.isin(self.snapshot.parents, search.rows) if len(self.snapshot.parts) else np.empty(0, bool)
        if not own.any():
            return Ranking(search, scores_with_feedback(method, search))
        rows = np.r_[search.rows, self.snapshot.parts[own]]
        order = np.argsort(rows, kind="stable")
        rows, owners = rows[order], np.r_[search.rows, self.snapshot.parents[own]][order]
        scores = scores_with_feedback(method, search.over(rows, keep=None))
        return Ranking(search, *fold_parts(rows, owners, scores, self.keys()))

    def search(self, query: Query, rows: Array, keep: int | None = None) -> Search:
        network, scanner = self._equipment.network, self._equipment.scanner
        return Search(query, rows, keep, self.snapshot, self.connection, network, scanner, view=self.view)

    def explain(self, query: Query, method: Method, picture_id: str, box: Box | None = None) -> Explanation:
        """With a hit's `box`, of that part as if it were the picture."""
        method = checked_method(method, query)
        rows = np.array([self.row_of(picture_id)])
        if box:
            if not len(rows := np.array(parts_at(self.connection, int(rows[0]), box))):
                raise NotFound("the picture has no indexed part with that box")
            if len(rows) > 1:  # one has its faint lines brought out
                rows = rows[[np.argmax(method.score(self.search(query, rows)))]]
        if (explanation := method.explain(self.search(query, rows))) is None:
            raise InputError(f"{method.name} cannot show where a sketch matched")
        return explanation

    def clear_cache(self) -> None:
        """Forget recent encodings of queries, so that a timed search does all its work."""
        self._equipment.network.clear_cache()

    def stacks(self) -> Array:
        """By row, a number that it shares with the rest of its stack."""
        return self._equipment.stacker.labels(self, LearnedFeatures.of(self._equipment.network).cells)


def _grey(source: WeightsSource) -> Array:
    image = (
        as_srgb(source, area=AREA)
        if isinstance(source, Image.Image | np.ndarray)
        else open_picture(source, area=AREA).image
    )
    return np.asarray(image.convert("L"))
