"""Searches an index, whole or as a visitor may see it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import TYPE_CHECKING

from sketchfind.errors import InputError
from sketchfind.files.paths import absolute
from sketchfind.library.base import AnyPath
from sketchfind.library.browsing import Browsing
from sketchfind.methods.registry import as_method
from sketchfind.query.crops import checked_box
from sketchfind.store import vocabulary
from sketchfind.store.summary import Info
from sketchfind.store.view import View

if TYPE_CHECKING:
    from sketchfind.ink.read import SketchSource
    from sketchfind.query.declared import Sort
    from sketchfind.query.parts import Query
    from sketchfind.search.engine import Examples, WeightsSource
    from sketchfind.search.explanation import Explanation
    from sketchfind.search.hits import Results
    from sketchfind.search.listing import HeldLists
    from sketchfind.search.method import Method


class Searching(Browsing):
    def search(
        self,
        sketch: SketchSource | None = None,
        *,
        like: Examples | None = None,
        unlike: Examples | None = None,
        text: str | None = None,
        filter: str | Sequence[str] | None = None,
        method: Method | str = "auto",
        weights: WeightsSource | None = None,
        limit: int | None = 20,
        offset: int = 0,
        sort: Sort | None = None,
        stack: bool = False,
        stack_limit: int | None = None,
        fold: bool = False,
        per_clip: int = 3,
        lenient: bool = False,
        hold: bool = False,
        listing: str | None = None,
    ) -> Results:
        """The pictures that best fit a sketch, examples (`like`, `unlike`), words (`text`) and filters, in any mix.

        `weights` is a grey picture that says how much each part of the sketch counts. Without anything to score by,
        the newest come first. `fold` makes one hit of identical copies and RAW+JPEG pairs, and `stack` also of
        nearly identical pictures, of which `hit.stack` lists at most `stack_limit`. Unless stacked, a clip gives at
        most `per_clip` hits (0: any number).

        With `lenient`, parts that the method cannot use and examples that are gone are left out, not refused.
        With `hold`, the results carry a `listing`: give it with the same query for more pages of that very list.
        """
        from sketchfind.search.checks import cannot_use, unused_parts
        from sketchfind.search.layout import Layout
        from sketchfind.search.listing import Listing

        if (limit is not None and limit < 1) or offset < 0 or (stack_limit or 0) < 0:
            raise InputError("the limit must be at least 1, and offset and stack_limit at least 0")
        chosen = as_method(method)
        with self.engine() as engine:

            @cache
            def query() -> Query:
                return engine.query(sketch, like, text, filter, weights, unlike=unlike, lenient=lenient)

            found = self._held.get(listing) if listing else None
            if found is None:
                if (unused := unused_parts(chosen, query())) and not lenient:
                    raise InputError(cannot_use(chosen, unused))
                sort = sort or ("best" if query().without(unused).parts() else "newest")
                layout = Layout(sort, fold, stack, per_clip)
                found = Listing(engine, query(), chosen, layout, limit and offset + limit)
                listing = self._held.hold(found) if hold or listing else None
            results = found.page(engine, query, offset, limit, stack_limit)
        results.listing = listing
        results.notes = [self._as_told(note) for note in results.notes]
        return results

    def explain(
        self,
        picture_id: str,
        sketch: SketchSource,
        *,
        method: Method | str = "auto",
        box: Sequence[float] | None = None,
    ) -> Explanation:
        """Where the sketch fits this picture, and which areas match. With a hit's `box`, within that part."""
        with self.engine() as engine:
            return engine.explain(
                engine.query(sketch), as_method(method), picture_id, None if box is None else checked_box(box)
            )

    def warm_up(self, *, all_methods: bool = False) -> None:
        """Load the model and the kernels and find the stacks now, so that the first search does not wait."""
        from sketchfind.library.warming import warm_up

        with self.engine() as engine:
            engine.stacks()
            warm_up(engine, rare=all_methods)

    def restricted(
        self,
        roots: Sequence[AnyPath] | None = None,
        *,
        paths: bool = False,
        places: bool = False,
        people: bool = False,
    ) -> Searching:
        """This library for visitors: only what lies below `roots` (None: all), and no shortlist.

        Names of folders and files, places and people cannot be searched unless allowed, and hits come without
        their places and people. Hits keep their `path`, for the caller to show or not.
        """
        folders = None if roots is None else tuple(map(absolute, roots))
        return _Restricted(self, View(folders, paths, places, people, shortlist=False))

    def close(self) -> None:
        vars(self).pop("_held", None)
        super().close()

    @cached_property
    def _held(self) -> HeldLists:
        from sketchfind.search.listing import HeldLists

        return HeldLists()


class _Restricted(Searching):
    """Shares the library's connections, snapshots, model and stacks, but not its examples or lists."""

    def __init__(self, library: Searching, view: View) -> None:
        self.view = view
        self._library = library
        self.path, self._database, self._cluster = library.path, library._database, library._cluster
        self._snapshots, self._network, self._stacker = library._snapshots, library._network, library._stacker

    def restricted(self, *_: object, **__: object) -> Searching:
        raise InputError("this library is restricted already")

    def info(self) -> Info:
        """Only the counts and roots of what is visible. Every other field is blank."""
        from sketchfind.features.learned import LearnedFeatures

        whole = self._library.info()
        with self.engine() as engine:
            rows = engine.rows_meeting(None)
            analysed = len(engine.column(LearnedFeatures.of(self._network).cells))
            roots, files = engine.snapshot.listed(
                ("roots", self.view), lambda: vocabulary.visible_roots(engine.connection, self.view)
            )
        return replace(
            Info(**{name: type(value)() for name, value in vars(whole).items()}),
            format=whole.format,
            revision=whole.revision,
            model=whole.model,
            methods=whole.methods,
            pictures=len(rows),
            learned=int(rows.searchsorted(analysed)),
            files=files,
            roots=roots,
        )

    def __len__(self) -> int:
        with self.engine() as engine:
            return len(engine.dates(None).rows)

    def close(self) -> None:
        """The library stays open."""
