"""Spreads feature columns over the workers in shards, and joins their scores in the order of the rows.

A measure arrives with all that it has learned of the library, so every ranking equals that of one machine.
"""

from __future__ import annotations  # an older Dask cannot subscript `Future`

import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from distributed import Client, Future, KilledWorker

from sketchfind.arrays import Array
from sketchfind.cluster.workers import live_workers, result_of
from sketchfind.errors import ClusterUnavailable
from sketchfind.features.feature import Feature
from sketchfind.search.context import JointMeasure
from sketchfind.search.ranking import best_places
from sketchfind.store.keys import KEYS
from sketchfind.store.snapshot import Snapshot

MOST_SHARD_ROWS = 1 << 17
_ATTEMPTS = 4
_MOST_GROWTH = 2  # of the library, before its rows are shared out anew


class _Shard(NamedTuple):
    file: str
    rows: int
    data: Future[Any]


class RemoteScanner:
    """A shard is sent when a search first needs it, and again when it has changed or its worker is lost."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._shards: dict[tuple[str, int], _Shard] = {}
        self._shared_out = self._size = 0
        self._sending = threading.Lock()

    def scan(
        self,
        measure: JointMeasure,
        snapshot: Snapshot,
        features: Sequence[Feature],
        rows: Array,
        best: int | None,
    ) -> Array:
        """With `best`, each shard returns only so many scores, and the rest share one below them all."""
        failure: BaseException | None = None
        for _ in range(_ATTEMPTS):
            try:
                with self._sending:
                    tasks = self._submit(measure, snapshot, features, rows, best)
                results = {first: result_of(self._client, task) for first, task in tasks.items()}
                return _spread(results, len(rows)) if best else np.concatenate(list(results.values()))
            except (CancelledError, KilledWorker, OSError) as error:
                failure = error
                live_workers(self._client)
        raise ClusterUnavailable("the cluster kept losing workers, so the search has no answer") from failure

    def _submit(
        self,
        measure: JointMeasure,
        snapshot: Snapshot,
        features: Sequence[Feature],
        rows: Array,
        best: int | None,
    ) -> dict[int, Future[Any]]:
        """Each shard's task, by the place of its first row in `rows`."""
        if not self._shared_out / _MOST_GROWTH <= len(snapshot.keys) <= self._shared_out * _MOST_GROWTH:
            self._shared_out, self._shards = len(snapshot.keys), {}
            self._size = min(-(-self._shared_out // len(live_workers(self._client))), MOST_SHARD_ROWS)
        features = [*features, KEYS] if best else features
        names = [feature.name for feature in features]
        tasks = {}
        for start in range(rows[0] // self._size * self._size, rows[-1] + 1, self._size):
            first, stop = np.searchsorted(rows, (start, start + self._size))
            if len(part := rows[first:stop] - start):
                shards = [self._shard(snapshot, feature, start) for feature in features]
                # A run of rows travels as its two ends.
                chosen = range(part[0], part[-1] + 1) if part[-1] - part[0] == len(part) - 1 else part
                job = partial(_scan, measure, names, chosen, best)
                tasks[int(first)] = self._client.submit(job, *shards, key=f"scan-{uuid4().hex}")
        return tasks

    def _shard(self, snapshot: Snapshot, feature: Feature, start: int) -> Future[Any]:
        """All columns' shards of the same rows go to the same worker."""
        records = (snapshot.keys if feature == KEYS else snapshot.column(feature))[start : start + self._size]
        file = snapshot.file_of(feature)
        shard = self._shards.get((feature.name, start))
        if not shard or shard.file != file or shard.rows < len(records) or shard.data.status != "finished":
            workers = list(live_workers(self._client))
            data = self._client.scatter(
                records, workers=[workers[start // self._size % len(workers)]], hash=False
            )
            shard = self._shards[feature.name, start] = _Shard(file, len(records), data)
        return shard.data


def _scan(
    measure: JointMeasure, names: list[str], chosen: range | Array, best: int | None, *shards: Array
) -> Array | tuple[Array, Array]:
    columns = {name: shard.view() for name, shard in zip(names, shards, strict=True)}
    for column in columns.values():
        column.flags.writeable = False  # like a mapped column, so that the same compiled kernels serve
    rows = np.arange(chosen.start, chosen.stop) if isinstance(chosen, range) else chosen
    scores = measure(columns, rows)
    if not best:
        return scores
    places = best_places(scores, columns[KEYS.name], rows, best)
    return places, scores[places]


def _spread(results: dict[int, tuple[Array, Array]], count: int) -> Array:
    scores = np.full(count, min(best.min(initial=0) for _, best in results.values()) - 1, np.float32)
    for first, (places, best) in results.items():
        scores[first + places] = best
    return scores
