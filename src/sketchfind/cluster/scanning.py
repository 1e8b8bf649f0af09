"""Spreads feature columns over the workers in shards, and joins their raw scores in the order of the rows.

Cutting, standardising and ranking stay with the caller, so every ranking equals that of one machine.
"""

from __future__ import annotations  # an older Dask cannot subscript `Future`

import threading
from concurrent.futures import CancelledError
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from distributed import Client, Future, KilledWorker

from sketchfind.arrays import Array
from sketchfind.cluster.workers import live_workers, result_of
from sketchfind.errors import ClusterUnavailable
from sketchfind.search.context import Measure

MOST_SHARD_ROWS = 1 << 17
_ATTEMPTS = 4


class _Shard(NamedTuple):
    rows: int
    data: Future[Any]


class RemoteScanner:
    """A shard is sent when a search first needs it, and again when it has grown or its worker is lost."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._shards: dict[str, dict[int, _Shard]] = {}
        self._files: dict[str, tuple[str, int]] = {}
        self._sending = threading.Lock()

    def scan(self, measure: Measure, name: str, file: str, column: Array, rows: Array) -> Array:
        failure: BaseException | None = None
        for _ in range(_ATTEMPTS):
            try:
                with self._sending:
                    tasks = self._submit(measure, name, file, column, rows)
                return np.concatenate([result_of(self._client, task) for task in tasks])
            except (CancelledError, KilledWorker, OSError) as error:
                failure = error
                live_workers(self._client)
        raise ClusterUnavailable("the cluster kept losing workers, so the search has no answer") from failure

    def _submit(
        self, measure: Measure, name: str, file: str, column: Array, rows: Array
    ) -> list[Future[Any]]:
        if self._files.get(name, ("", 0))[0] != file:  # new, or rewritten: the old shards are let go
            share = -(-len(column) // len(live_workers(self._client)))
            self._files[name] = (file, min(share, MOST_SHARD_ROWS))
            self._shards[name] = {}
        size = self._files[name][1]
        tasks = []
        for start in range(rows[0] // size * size, rows[-1] + 1, size):
            part = rows[slice(*np.searchsorted(rows, (start, start + size)))] - start
            if len(part):
                data = self._shard(self._shards[name], start, column[start : start + size], start // size)
                # A run of rows travels as its two ends.
                chosen = range(part[0], part[-1] + 1) if part[-1] - part[0] == len(part) - 1 else part
                tasks.append(
                    self._client.submit(partial(_scan, measure, chosen), data, key=f"scan-{uuid4().hex}")
                )
        return tasks

    def _shard(self, shards: dict[int, _Shard], start: int, records: Array, number: int) -> Future[Any]:
        shard = shards.get(start)
        if shard is None or shard.rows < len(records) or shard.data.status != "finished":
            workers = list(live_workers(self._client))
            data = self._client.scatter(records, workers=[workers[number % len(workers)]], hash=False)
            shard = shards[start] = _Shard(len(records), data)
        return shard.data


def _scan(measure: Measure, rows: range | Array, records: Array) -> Array:
    shard = records.view()
    shard.flags.writeable = False  # like a mapped column, so that the same compiled kernels serve
    return measure(shard, np.arange(rows.start, rows.stop) if isinstance(rows, range) else rows)
