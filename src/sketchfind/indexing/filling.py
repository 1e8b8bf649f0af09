"""Brings feature columns up to date from the stored thumbnails."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from sketchfind.arrays import Array
from sketchfind.cores import CORES
from sketchfind.features.feature import Feature, Inputs
from sketchfind.indexing.priority import lower_thread_priority
from sketchfind.media.thumbnails import working_pixels
from sketchfind.store.columns import Columns
from sketchfind.store.files import Files


def missing_rows(columns: Columns, features: Sequence[Feature]) -> int:
    """How many rows lack at least one of the features."""
    return columns.row_count() - min(columns.filled(each.name, each.version) for each in features)


def fill(
    files: Files,
    columns: Columns,
    features: Sequence[Feature],
    *,
    batch: int,
    step: Callable[[int, int], object],
) -> None:
    """Compute and commit `batch` rows a core at a time, calling `step(done, total)` before each and at the end."""
    rows, total = columns.row_count(), missing_rows(columns, features)
    with ThreadPoolExecutor(CORES, "features", lower_thread_priority) as pool:
        while total:
            filled = {each: columns.filled(each.name, each.version) for each in features}
            start = min(filled.values())
            step(total - (rows - start), total)
            if start == rows:
                break
            # Those furthest behind go first, until they have caught up with the next.
            behind = [each for each in features if filled[each] == start]
            stop = min(rows, start + batch * CORES, *(count for count in filled.values() if count > start))
            records = {each: np.zeros((stop - start, *each.shape), each.dtype) for each in behind}
            for _ in pool.map(partial(_extract, records, start), files.thumbnails(start, stop)):
                pass
            for feature, values in records.items():
                columns.append(feature.name, feature.version, values)
            files.commit()


def _extract(records: dict[Feature, Array], start: int, thumbnail: tuple[int, bytes]) -> None:
    row, jpeg = thumbnail
    inputs = Inputs(working_pixels(jpeg))
    for feature, values in records.items():
        values[row - start] = feature.record(inputs)
