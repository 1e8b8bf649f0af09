"""Turns topics into the engine's queries, finding the files that their cells name."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from sketchfind.errors import InputError
from sketchfind.evaluation.topics import Topic, Topics, as_list
from sketchfind.query.parts import Query
from sketchfind.search.engine import Engine
from sketchfind.store.lookup import Entry


class Queries:
    def __init__(self, engine: Engine, topics: Topics) -> None:
        self._engine = engine
        self._topics = topics
        self.rows_named = engine.rows_named(topics.folder)
        """The rows of the one indexed file that a cell names. Empty if none or several fit."""

    def grouped(self, topics: Iterable[Topic]) -> list[list[Topic]]:
        """Topics that differ only in their filter or answer, and so can share searches.

        This checks all that is quick to check, before hours go into searching.
        """
        groups = defaultdict(list)
        for topic in topics:
            with self._topics.at_line(topic.line):
                parts = self.parts(topic)
                if not parts and not self.filter(topic):
                    raise InputError(f"it names no {' or '.join(self._topics.parts)}")
                self._engine.query(text=parts.get("text"), filter=self.filter(topic))
            groups[tuple((name, *map(_identity, as_list(part))) for name, part in parts.items())].append(
                topic
            )
        return list(groups.values())

    def filter(self, topic: Topic) -> str:
        return topic["filter"] if "filter" in self._topics.parts else ""

    def parts(self, topic: Topic) -> dict[str, Any]:
        """All but the filter, as `Library.search` takes them."""
        parts: dict[str, Any] = {}
        for column in self._topics.parts:
            if (cell := topic.cells.get(column)) is None or column == "filter":
                continue
            if column == "words":
                parts["text"] = cell
            elif column == "file":
                parts["like"] = self._entry(cell).id
            elif column in ("like", "unlike"):
                examples = [self._source(column, each) for each in as_list(cell)]
                parts[column] = examples if len(examples) > 1 else examples[0]
            else:
                parts[column] = self._source(column, cell)
        return parts

    def query(self, topic: Topic) -> Query:
        """With its files read, but without its filter."""
        return self._engine.query(**self.parts(topic))

    def filtered(self, query: Query, filter: str) -> Query:
        alone = self._engine.query(filter=filter)
        return replace(query, condition=alone.condition, notes=(*query.notes, *alone.notes))

    def _source(self, column: str, cell: Any) -> Any:
        if column == "sketch" and isinstance(cell, Mapping):
            return cell
        if column == "sketch" and isinstance(cell, str) and cell.startswith("{") and cell.endswith("}"):
            return cell.encode()
        if isinstance(cell, int | float | Mapping | list | None):
            raise InputError(f"{column} must be a file's path{' or stroke JSON' * (column == 'sketch')}")
        if not isinstance(cell, str | os.PathLike):
            return cell  # a picture, a drawing or a hit, from Python
        path = self._topics.folder / os.fspath(cell).replace("\\", "/")
        if os.path.isfile(path):  # noqa: PTH113 (never raises)
            return path
        if column in ("like", "unlike"):
            return self._entry(os.fspath(cell)).path
        raise InputError(f"there is no {'sketch ' * (column == 'sketch')}file {path}")

    def _entry(self, name: str) -> Entry:
        if not (rows := self.rows_named(name)):
            raise InputError(f"no single file or indexed picture is named {name!r}")
        return self._engine.entries(rows[:1])[rows[0]][0]


def _identity(part: Any) -> Hashable:
    return part if isinstance(part, str | bytes | Path) else id(part)
