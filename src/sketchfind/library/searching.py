"""Searches an index, and looks pictures up in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from sketchfind.errors import InputError
from sketchfind.library.base import Base
from sketchfind.methods.registry import as_method
from sketchfind.store import lookup

if TYPE_CHECKING:
    from sketchfind.ink.read import SketchSource
    from sketchfind.query.examples import ExampleSource
    from sketchfind.search.engine import Engine, WeightsSource
    from sketchfind.search.explanation import Explanation
    from sketchfind.search.hits import Results
    from sketchfind.search.method import Method


class Searching(Base):
    def search(
        self,
        sketch: SketchSource | None = None,
        *,
        like: ExampleSource | None = None,
        text: str | None = None,
        filter: str | None = None,
        method: Method | str = "auto",
        weights: WeightsSource | None = None,
        limit: int | None = 20,
        offset: int = 0,
        fold: bool = False,
        per_clip: int = 3,
        search_paths: bool = True,
    ) -> Results:
        """The pictures that best fit a sketch, an example (`like`), words (`text`) and a filter, in any mix.

        `weights` is a grey picture that says how much each part of the sketch counts. `fold` makes one hit of
        identical copies and of RAW+JPEG pairs. A clip gives at most `per_clip` hits (0: any number). Without
        `search_paths`, the filter does not see folder and file names.
        """
        from sketchfind.search.engine import rows_needed

        if (limit is not None and limit < 1) or offset < 0 or per_clip < 0:
            raise InputError("the limit must be at least 1, and offset and per_clip at least 0")
        with self.engine() as engine:
            query = engine.query(sketch, like, text, filter, weights, search_paths=search_paths)
            ranking = engine.rank(
                query, as_method(method), keep=rows_needed(limit, offset, fold=fold), per_clip=per_clip
            )
            return ranking.results(limit, offset, fold=fold)

    def explain(self, picture_id: str, sketch: SketchSource, *, method: Method | str = "auto") -> Explanation:
        """Where the sketch fits this picture, and which areas match."""
        with self.engine() as engine:
            return engine.explain(engine.query(sketch), as_method(method), picture_id)

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        """One moment of the index, for work that needs whole rankings, such as an evaluation."""
        from sketchfind.search.engine import Engine

        with self._snapshots.open() as (snapshot, connection):
            yield Engine(
                snapshot, connection, self._network, self._cluster.scanner if self._cluster else None
            )

    def warm_up(self, *, all_methods: bool = False) -> None:
        """Load the model and the kernels now, so that the first search does not wait for them."""
        from sketchfind.library.warming import warm_up

        with self.engine() as engine:
            warm_up(engine, rare=all_methods)

    def entries(self, picture_id: str) -> list[lookup.Entry]:
        """A picture in each file that holds it."""
        with self._database.reading() as connection:
            row = lookup.row_of(connection, picture_id)
            return lookup.entries(connection, [row])[row]

    def thumbnail(self, picture_id: str) -> bytes:
        """A JPEG, which is there even while the original is offline."""
        with self._database.reading() as connection:
            return lookup.thumbnail(connection, lookup.row_of(connection, picture_id))

    def complete_tag(self, start: str, limit: int = 10) -> list[tuple[str, int]]:
        """The most used tags that begin so, each with its number of files."""
        with self._database.reading() as connection:
            return lookup.complete_tag(connection, start, limit)
