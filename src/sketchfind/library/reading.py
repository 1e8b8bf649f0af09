"""What searching and browsing share: the view of the index, and an engine for one moment of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from sketchfind.errors import InputError
from sketchfind.library.base import Base
from sketchfind.store.view import WHOLE, View

if TYPE_CHECKING:
    from sketchfind.query.examples import ExampleReader
    from sketchfind.search.engine import Engine
    from sketchfind.search.stacks import Stacker

_CLAUSES = re.compile(r"(?=, since |, but |[:;] | \()")
_FOR_THE_OWNER = re.compile(r"[/\\]|`sketchfind|--\w|SKETCHFIND_")


class Reading(Base):
    view: View = WHOLE

    @contextmanager
    def engine(self) -> Iterator[Engine]:
        """One moment of the index, for work that needs whole rankings, such as an evaluation."""
        from sketchfind.query.filter import FilterError
        from sketchfind.search.engine import Engine, Equipment

        scanner = self._cluster.scanner if self._cluster else None
        equipment = Equipment(self._network, scanner, self.view, self._examples, self._stacker)
        with self._snapshots.open() as (snapshot, connection):
            try:
                yield Engine(snapshot, connection, equipment)
            except InputError as error:
                if isinstance(error, FilterError) or (told := self._as_told(str(error))) == str(error):
                    raise
                raise InputError(told) from None

    def _as_told(self, message: str) -> str:
        """Where paths are hidden, a message ends before its first clause that names a path or a command."""
        if self.view.paths:
            return message
        clauses = _CLAUSES.split(message)
        end = next((at for at, clause in enumerate(clauses) if _FOR_THE_OWNER.search(clause)), len(clauses))
        return "".join(clauses[:end]) or "part of the query cannot be used here"

    @cached_property
    def _examples(self) -> ExampleReader:
        from sketchfind.query.examples import ExampleReader

        return ExampleReader(self.view)

    @cached_property
    def _stacker(self) -> Stacker:
        from sketchfind.search.stacks import Stacker

        return Stacker()
