"""Brings feature columns up to date from the stored thumbnails."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from sketchfind.arrays import Array
from sketchfind.features.feature import Feature
from sketchfind.indexing.executor import Executor
from sketchfind.indexing.priority import lower_thread_priority
from sketchfind.store.columns import Columns
from sketchfind.store.files import Files

_TASKS_PER_THREAD = 32  # in a batch: enough that no thread waits long for the last


class Filler:
    def __init__(self, files: Files, columns: Columns, executor: Executor) -> None:
        self._files = files
        self._columns = columns
        self._executor = executor

    def missing(self, features: Sequence[Feature]) -> int:
        """How many rows lack at least one of the features."""
        return self._columns.row_count() - min(self._filled(features).values())

    def fill(
        self, features: Sequence[Feature], batch: int, step: Callable[[int, int], object] = lambda *_: None
    ) -> None:
        """Commit `batch` rows a thread at a time, calling `step(done, total)` before each time and at the end."""
        rows = self._columns.row_count()
        total = self.missing(features)
        width = self._executor.width()
        with ThreadPoolExecutor(width, "features", lower_thread_priority) as pool:
            while total:
                filled = self._filled(features)
                start = min(filled.values())
                step(total - (rows - start), total)
                if start == rows:
                    break
                # Those furthest behind go first, until they have caught up with the next.
                behind = [each for each in features if filled[each] == start]
                stop = min(
                    rows, start + batch * width, *(count for count in filled.values() if count > start)
                )
                records = {each: np.zeros((stop - start, *each.shape), each.dtype) for each in behind}
                thumbnails = list(self._files.thumbnails(start, stop))
                count = min(len(thumbnails), width * _TASKS_PER_THREAD)
                list(
                    pool.map(
                        partial(self._compute, records, start), (thumbnails[at::count] for at in range(count))
                    )
                )
                for feature, values in records.items():
                    self._columns.append(feature.name, feature.version, values)
                self._files.commit()

    def _filled(self, features: Sequence[Feature]) -> dict[Feature, int]:
        return {each: self._columns.filled(each.name, each.version) for each in features}

    def _compute(
        self, records: dict[Feature, Array], start: int, thumbnails: list[tuple[int, bytes]]
    ) -> None:
        rows, jpegs = zip(*thumbnails, strict=True)
        for values, computed in zip(
            records.values(), self._executor.records(list(records), jpegs), strict=True
        ):
            values[np.subtract(rows, start)] = computed
