"""Brings feature columns up to date from the stored thumbnails."""

import sqlite3
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from sketchfind.errors import ModelUnavailable
from sketchfind.features.feature import Feature
from sketchfind.indexing.executor import Computed, Executor
from sketchfind.indexing.priority import lower_thread_priority
from sketchfind.store.columns import Columns
from sketchfind.store.contents import thumbnails_between
from sketchfind.store.files import Files
from sketchfind.store.notes import failed_rows, record_failures

FIRST_BATCH, SLOW_BATCH = 256, 32
"""Pictures a core between commits, in the first pass and in the second: about two seconds' work."""
_TASKS_PER_THREAD = 32  # in a batch: enough that no thread waits long for the last


class Filler:
    def __init__(
        self, connection: sqlite3.Connection, files: Files, columns: Columns, executor: Executor
    ) -> None:
        self._connection = connection
        self._files = files
        self._columns = columns
        self._executor = executor

    def has_rows(self) -> bool:
        return self._columns.row_count() > 0

    def missing(self, features: Sequence[Feature], *, final: bool = False) -> int:
        """How many rows lack at least one of the features, or with `final` have only a rough record."""
        rows = self._columns.row_count()
        return rows - min(self._reached(features, final).values(), default=rows)

    def fill(
        self,
        features: Sequence[Feature],
        batch: int,
        step: Callable[[], object] = lambda: None,
        *,
        rough: bool = False,
        refine: bool = False,
        by_model: bool = False,
    ) -> None:
        """Commit `batch` rows a thread at a time, calling `step` before each time and at the end.

        `rough` records are overwritten by a later call with `refine`.
        """
        if not self.missing(features, final=refine):
            return
        rows, width = self._columns.row_count(), self._executor.width()
        with ThreadPoolExecutor(width, "features", lower_thread_priority) as pool:
            step()
            while behind := {
                each: row for each, row in self._reached(features, refine).items() if row < rows
            }:
                # Those furthest ahead go first, so that new pictures need not wait for a new column.
                start = max(behind.values())
                group = [each for each, row in behind.items() if row == start]
                computed = self._compute(pool, width, group, start, min(rows, start + batch * width))
                if by_model and len(failures := computed[0].failures) == len(computed[0].records):
                    raise ModelUnavailable(f"the model fails on every picture ({failures[0]})")
                self._store(group, start, computed, rough=rough)
                step()

    def retry(self, feature: Feature, step: Callable[[], object]) -> None:
        """Compute the rows on which the feature failed again, since it may have been mended."""
        for row in failed_rows(self._connection, feature.name):
            step()
            thumbnails = [jpeg for _, jpeg in thumbnails_between(self._connection, row, row + 1)]
            if thumbnails and row < self._columns.of(feature).filled:
                computed = self._executor.records([feature], thumbnails)
                if not computed[0].failures:
                    self._store([feature], row, computed, rough=False)

    def _reached(self, features: Sequence[Feature], final: bool) -> dict[Feature, int]:
        columns = {each: self._columns.of(each) for each in features}
        return {each: column.final if final else column.filled for each, column in columns.items()}

    def _compute(
        self, pool: ThreadPoolExecutor, width: int, features: list[Feature], start: int, stop: int
    ) -> list[Computed]:
        """Holes get zeros."""
        thumbnails = list(thumbnails_between(self._connection, start, stop))
        count = min(len(thumbnails), width * _TASKS_PER_THREAD)
        tasks = [thumbnails[at::count] for at in range(count)]
        results = pool.map(
            partial(self._executor.records, features), ([jpeg for _, jpeg in task] for task in tasks)
        )
        whole = [Computed(np.zeros((stop - start, *each.shape), each.dtype), {}) for each in features]
        for task, parts in zip(tasks, results, strict=True):
            places = [row - start for row, _ in task]
            for (records, failures), part in zip(whole, parts, strict=True):
                records[places] = part.records
                failures.update({places[at]: reason for at, reason in part.failures.items()})
        return whole

    def _store(self, features: list[Feature], start: int, computed: list[Computed], *, rough: bool) -> None:
        columns_only = not self._files.has_changes()
        for feature, (records, failures) in zip(features, computed, strict=True):
            self._columns.write(feature, start, records, rough=rough)
            reasons = ((start + at, reason) for at, reason in failures.items())
            record_failures(self._connection, feature.name, start, start + len(records), reasons)
        self._files.commit(columns_only=columns_only)
